/** A slice of a list that has `total` entries. */
export interface Page<Row> {
  readonly rows: readonly Row[];
  readonly offset: number;
  readonly limit: number;
  readonly total: number;
}
