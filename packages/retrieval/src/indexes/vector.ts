export function getDotProduct(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** Scales `values` to length 1, so that a dot product is a cosine. A zero vector stays zero. */
export function toUnitVector(values: ArrayLike<number>): Float32Array {
  const length = Math.sqrt(getDotProduct(values, values)) || 1;
  const vector = new Float32Array(values.length);
  for (let i = 0; i < vector.length; i++) vector[i] = (values[i] as number) / length;
  return vector;
}
