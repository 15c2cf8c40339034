// The language's Vector3 functions. The order of their operations is part of the contract.
#pragma once

#include <cmath>

#include "htn/worldstate/types.h"

namespace htn::program {

/// These two also take several vectors at once, whose components are lanes.
template <class Vector>
inline Vector Difference(Vector a, Vector b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class Vector>
inline auto Dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline Vector3 Sum(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector3 Scaled(Vector3 v, float factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
inline Vector3 Divided(Vector3 v, float divisor) { return {v.x / divisor, v.y / divisor, v.z / divisor}; }
inline float Length(Vector3 v) { return std::sqrt(Dot(v, v)); }
inline float Distance(Vector3 a, Vector3 b) { return Length(Difference(a, b)); }

inline Vector3 Cross(Vector3 a, Vector3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline Vector3 Normalized(Vector3 v) {
  const float length = Length(v);
  return length == 0 ? v : Divided(v, length);
}

}  // namespace htn::program
