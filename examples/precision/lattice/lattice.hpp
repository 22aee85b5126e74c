#pragma once

#include <vector>

using Real = double;

// A ring of masses, joined by springs that stiffen as they are pressed.
class Lattice {
 public:
  Lattice(int masses, Real phase);
  void step(Real dt);
  Real energy() const;
  Real shift(int i) const { return shift_[i]; }

 private:
  std::vector<Real> shift_, speed_, tension_;
};
