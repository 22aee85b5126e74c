#pragma once
#include <array>
#include <memory>
#include <vector>
namespace num { using Real = double; typedef std::vector<Real> Column; }
inline float root(float x) { return __builtin_sqrtf(x); }
inline double root(double kept_twin) { return __builtin_sqrt(kept_twin); }
template <class T> T *make(int n) { return new T[n](); }
template <class T> void drop(T *&p) { delete[] p; p = nullptr; }
template <class T> T larger(T a, T b) { T most = a > b ? a : b; return most; }
struct Load { virtual ~Load() {} virtual double at(double place) const = 0; };
class Beam {
 public:
  Beam(int n, num::Real length);
  num::Real &sag(int i) { return sag_[i]; }
  const num::Real &sag(int i) const { return sag_[i]; }
  void bend(const Load &load, double &energy, const double &damping = 0.5);
  void set(int cells) { width_ = cells; }
  void set(double stiffness) { stiffness_ = stiffness; }
 private:
  std::vector<num::Real> sag_, speed_;
  double width_, stiffness_ = 2.5;
  std::unique_ptr<double[]> spare_;
};
