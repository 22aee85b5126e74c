// Names that begin with kept_ must stay double, and all others must be free.
#include "beam.hpp"
#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <iostream>
#include <numeric>
#include <sstream>

Beam::Beam(int n, num::Real length) : sag_(n, 0.0), speed_(std::vector<double>(n)), width_(length / n), spare_(new double[n]) {}

void Beam::bend(const Load &load, double &energy, const double &damping) {
  for (std::size_t i = 0; i < sag_.size(); i++) {
    auto force = load.at(width_ * i) - stiffness_ * sag_[i];
    auto &speed = speed_[i];
    speed = std::max(0.0, damping * speed + force);
    spare_[i] = sag(i) += std::min(speed, width_) * num::Real(0.1);
    energy += std::pow(speed, 2) + std::abs(force) + root(width_ * 2.0) + spare_[i];
  }
}

struct Wave : Load {
  double height;
  explicit Wave(double h) : height{h} {}
  double at(double x) const override { return height * std::sin(x) + static_cast<double>(x * 0.5); }
};
struct Pair { double first, second; };

int main() {
  const auto begun = std::chrono::steady_clock::now();
  double work = 0, given, step = 0.3;
  std::istringstream("1.75") >> given;
  Beam beam(8, 3.0);
  beam.set(given + 1);
  for (int k = 0; k < 4; k++) beam.bend(Wave(given), work);
  double *left = make<double>(4), *right = make<double>(4);
  std::fill(left, left + 4, step);
  right[1] = larger(left[0], 2.0 * step) + larger<double>(given, 1);
  num::Column column{work, step, 0.25};
  std::vector<std::vector<double>> matrix(2, std::vector<double>(2, step));
  std::array<double, 2> ends{{given, work * 2}};
  Pair pair{work, step + 1};
  column.push_back(given);
  std::sort(column.begin(), column.end(), [](double a, double b) { return a > b; });
  for (double &entry : column) entry *= 1.5;
  for (auto copy : matrix[1]) work += copy;
  std::swap(pair.first, step);
  auto shift = [&](double by) { return by + step; };
  std::complex<double> kept_wave(given, 1);
  double kept_elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
  std::cout.precision(17);
  std::cout << work << ' ' << beam.sag(3) << ' ' << right[1] << ' ' << std::accumulate(column.begin(), column.end(), 0.0) << ' '
            << ends[1] << ' ' << pair.second << ' ' << shift(given) << ' ' << (kept_wave * given).real() << ' ' << (kept_elapsed >= 0) << '\n';
  drop(left);
  drop(right);
}
