import { InputError } from "../errors.ts";

type Term = Jet | number;

/** A number with its first and second derivatives in a few variables. Arithmetic on it carries them along. */
export class Jet {
  private constructor(
    readonly value: number,
    readonly first: readonly number[],
    /** Row by row. */
    readonly second: readonly number[],
  ) {}

  static variables(values: readonly number[]): Jet[] {
    const flat = Array<number>(values.length ** 2).fill(0);
    return values.map(
      (value, a) =>
        new Jet(
          value,
          values.map((_, b) => Number(a === b)),
          flat,
        ),
    );
  }

  /** A constant, over the same variables. */
  lift(term: Term): Jet {
    return typeof term === "number"
      ? new Jet(
          term,
          this.first.map(() => 0),
          this.second.map(() => 0),
        )
      : term;
  }

  /** f of this, given f, f′ and f″ there. */
  chain(value: number, slope: number, bend: number): Jet {
    const { first, second } = this;
    const size = first.length;
    return new Jet(
      value,
      first.map((each) => slope * each),
      second.map((each, k) => slope * each + bend * first[Math.floor(k / size)] * first[k % size]),
    );
  }

  add(term: Term): Jet {
    const { value, first, second } = this;
    if (typeof term === "number") return new Jet(value + term, first, second);
    return new Jet(
      value + term.value,
      first.map((each, a) => each + term.first[a]),
      second.map((each, k) => each + term.second[k]),
    );
  }

  mul(term: Term): Jet {
    const { value, first, second } = this;
    if (typeof term === "number") return this.chain(value * term, term, 0);
    const size = first.length;
    const cross = (a: number, b: number) => first[a] * term.first[b] + first[b] * term.first[a];
    return new Jet(
      value * term.value,
      first.map((each, a) => each * term.value + value * term.first[a]),
      second.map(
        (each, k) => each * term.value + value * term.second[k] + cross(Math.floor(k / size), k % size),
      ),
    );
  }

  neg(): Jet {
    return this.mul(-1);
  }

  sub(term: Term): Jet {
    return this.add(typeof term === "number" ? -term : term.neg());
  }

  div(term: Term): Jet {
    return this.mul(typeof term === "number" ? 1 / term : term.pow(-1));
  }

  pow(power: Term): Jet {
    if (typeof power !== "number") return this.log().mul(power).exp();
    const { value } = this;
    const bend = power * (power - 1);
    return this.chain(
      value ** power,
      power && power * value ** (power - 1),
      bend && bend * value ** (power - 2),
    );
  }

  sqrt(): Jet {
    return this.pow(0.5);
  }

  exp(): Jet {
    const value = Math.exp(this.value);
    return this.chain(value, value, value);
  }

  log(): Jet {
    return this.chain(Math.log(this.value), 1 / this.value, -1 / this.value ** 2);
  }

  sin(): Jet {
    return this.chain(Math.sin(this.value), Math.cos(this.value), -Math.sin(this.value));
  }

  cos(): Jet {
    return this.chain(Math.cos(this.value), -Math.sin(this.value), -Math.cos(this.value));
  }

  tanh(): Jet {
    const [value, slope] = [Math.tanh(this.value), Math.cosh(this.value) ** -2];
    return this.chain(value, slope, -2 * value * slope);
  }

  /** 1/(1 + e^−x). */
  logistic(): Jet {
    const [up, down] = [1 / (1 + Math.exp(-this.value)), 1 / (1 + Math.exp(this.value))];
    return this.chain(up, up * down, up * down * (down - up));
  }

  /** JavaScript's own operators would drop the derivatives in silence. */
  valueOf(): never {
    throw new InputError(
      "a parameter carries its derivatives, so operators and Math cannot take it: write u.mul(2).exp() for Math.exp(2 * u)",
    );
  }
}
