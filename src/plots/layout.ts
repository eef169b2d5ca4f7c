// Apart from figure.ts, so that users' type checkers never meet Plot's types, which need d3's.

export interface Layout {
  /** Makes the figure this wide, with as many panels in a row as fit. */
  width?: number;
}
