// Sends a wave round the lattice, and prints its energy and the shifts of some masses.
//
// usage: lattice [MASSES [SEED]]
#include "lattice.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>

Lattice::Lattice(int masses, Real phase) : shift_(masses + 1), speed_(masses, 0.0), tension_(masses + 1) {
  for (int i = 0; i < masses; i++) shift_[i] = 2.0 + 0.5 * std::sin(2.0 * M_PI * 50 * i / masses + phase);
}

void Lattice::step(Real dt) {
  const int n = speed_.size();
  shift_[n] = shift_[0];
  for (int i = 0; i < n; i++) {
    Real stretch = shift_[i + 1] - shift_[i];
    tension_[i + 1] = Real(1.0) - Real(1.0) / std::sqrt(Real(1.0) + stretch);
  }
  tension_[0] = tension_[n];
  for (int i = 0; i < n; i++) {
    speed_[i] += dt * (tension_[i + 1] - tension_[i]);
    shift_[i] += dt * speed_[i];
  }
}

Real Lattice::energy() const {
  Real sum = 0.0;
  for (Real speed : speed_) sum += 0.5 * speed * speed;
  return sum;
}

int main(int argc, char **argv) {
  const int masses = argc > 1 ? std::atoi(argv[1]) : 2000;
  Lattice lattice(masses, argc > 2 ? std::atof(argv[2]) : 0.0);
  for (int step = 0; step < 8000; step++) lattice.step(0.002);
  std::printf("energy %.17g\n", lattice.energy());
  for (int i = 0; i < masses; i += 7) std::printf("%.17g\n", lattice.shift(i));
}
