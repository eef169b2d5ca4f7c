export interface Point {
  at: number[];
  loss: number;
  gradient: number[];
}

/** The point a step away, or near there. Nothing, if that is outside the domain. */
export type Move<Each extends Point> = (from: Each, step: number[]) => Promise<Each | undefined>;

/** The share of the fall that the gradient promises which a step must deliver. */
export const SUFFICIENT = 1e-4;
