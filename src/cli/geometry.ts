import type { Command } from "commander";
import { InputError, placed } from "../errors.ts";
import { parseNumber } from "../formats/numbers.ts";
import type { Geometry, GeometryOptions } from "../geometry/model.ts";
import type { Manifold, ManifoldOptions } from "../manifolds/manifold.ts";
import { FAMILY_NAMES, isFamilyName } from "../manifolds/names.ts";
import { geometry } from "../on-demand.ts";
import { loadFamily, readBytes, withFamily } from "./data.ts";
import { loadModel, withModel, type ModelFlags } from "./models.ts";
import { withComputing, withLaw } from "./options.ts";
import { align, digits, timing } from "./tables.ts";
import { jsonOf, labelText, print, watch } from "./terminal.ts";

interface Flags
  extends Omit<GeometryOptions, "evidence" | "to" | "data">, Partial<ManifoldOptions>, ModelFlags {
  to?: string;
  data?: string;
  json?: boolean;
}

export function addGeometry(program: Command): void {
  const command = program
    .command("geometry")
    .description(
      `a model's q-geometry; or with --at, the manifold of a file of tied spins or of a family: ${FAMILY_NAMES.join(", ")}`,
    )
    .option("--with <name>", "cubic gives the cubic form and the connection even beyond 64 features")
    .option("--to <model>", "another model, to take the relative entropy to")
    .option("--data <file>", "rows, to take the q-likelihood of")
    .option("--at <list>", "a family's parameters")
    .option("--base <list>", "where its prior is 1")
    .option("--n <count>", "the number of spins in shared-spins", parseNumber);

  withComputing(withModel(withLaw(withFamily(command)))).action(
    async (path: string, { json, ...flags }: Flags) => {
      if (flags.at !== undefined || isFamilyName(path)) {
        const family = await loadFamily(path);
        const result = await watch((hooks) => geometry(family, { ...(flags as ManifoldOptions), ...hooks }));
        return print(json ? [JSON.stringify(result)] : manifoldTable(result));
      }
      if ([path, flags.to, flags.data].filter((each) => each === "-").length > 1)
        throw new InputError("only one file can come from standard input");
      const { model, place, remarks, rest } = await loadModel("geometry", path, flags);
      const to = rest.to === undefined ? undefined : await loadModel("--to", rest.to, {});
      const data = rest.data === undefined ? undefined : await readBytes(rest.data);
      const result = await watch((hooks) =>
        geometry(model, { ...rest, to: to?.model, data, ...hooks }),
      ).catch((error: unknown) => {
        throw placed(place, error);
      });
      result.warnings.unshift(...remarks, ...(to?.remarks.map((text) => `${to.place}: ${text}`) ?? []));
      await print(json ? [jsonOf(result, 1)] : geometryTable(result));
    },
  );
}

const show = (value: number) => digits(value, 10);

/** A blank line, and then the rows of a matrix, or of each matrix of a tensor. Rounding is shown as 0. */
function* tensorLines(title: string, names: string[], tensor: number[][] | number[][][]): Generator<string> {
  const rows = tensor.flatMap((each, a) =>
    Array.isArray(each[0])
      ? (each as number[][]).map((row, b) => ({ name: `${names[a]}, ${names[b]}`, row }))
      : [{ name: names[a], row: each as number[] }],
  );
  const noise = 1e-13 * Math.max(...rows.flatMap(({ row }) => row.map(Math.abs)));
  yield "";
  yield* align([
    [title, ...names],
    ...rows.map(({ name, row }) => [
      name,
      ...row.map((each) => digits(Math.abs(each) < noise ? 0 : each, 7)),
    ]),
  ]);
}

/** Larger tensors are only in the JSON. */
const MAX_SHOWN = { matrix: 15, tensor: 6 };

function* geometryTable(result: Geometry): Generator<string> {
  const {
    q,
    labels,
    features,
    theta,
    eta,
    psi,
    dualPotential,
    Zq,
    escort,
    qFisher,
    qCubic,
    qConnection,
    connection,
  } = result;
  const names = features.map(({ scope, states }) =>
    scope.map((i, k) => `${labelText(labels[i])}${states ? `=${states[k]}` : ""}`).join("·"),
  );
  yield `family  p = exp_q(θ·F − ψ) at q = ${digits(q, 15)}, ${timing(result)}`;
  yield `ψ       ${show(psi)}; dual potential ${show(dualPotential)}`;
  yield `escort  Z_q = ${show(Zq)}; it is the model under --q ${show(escort.q)} --beta ${show(escort.beta)} --offset ${show(escort.offset)}`;
  if (result.relativeEntropy !== undefined) yield `relative entropy  ${show(result.relativeEntropy)}`;
  if (result.logQLikelihood !== undefined)
    yield `q-likelihood  ${Number.isNaN(result.qLikelihood) ? "undefined" : show(result.qLikelihood!)}; its log_q, Σ log_q p, is ${show(result.logQLikelihood)}`;
  yield "";
  yield* align([["F", "θ", "η"], ...names.map((name, a) => [name, show(theta[a]), show(eta[a])])]);
  if (names.length <= MAX_SHOWN.matrix) yield* tensorLines("q-Fisher", names, qFisher);
  if (names.length > MAX_SHOWN.tensor)
    return yield* ["", "--json gives the whole of the q-Fisher metric, the cubic form and the connection."];
  yield* tensorLines("q-cubic", names, qCubic!);
  yield* tensorLines(`Γ(${connection})`, names, qConnection!);
}

function* manifoldTable(result: Manifold): Generator<string> {
  const { parameters, at, base, connection, equiaffine, jeffreys, prior, tchebychevForm, tchebychevVector } =
    result;
  const names = parameters.map(labelText);
  yield `connection  α = ${connection}, ${equiaffine ? "equiaffine" : "not equiaffine"}`;
  yield `Jeffreys    √det g = ${show(jeffreys)}`;
  if (prior !== null) yield `α-parallel  ${show(prior)} times the density at ${base.map(show).join(", ")}`;
  yield "";
  yield* align([
    ["", "at", "τ", "♯τ"],
    ...names.map((name, a) => [name, ...[at, tchebychevForm, tchebychevVector].map((each) => show(each[a]))]),
  ]);
  yield* tensorLines("g_ab", names, result.metric);
  yield* tensorLines("T_abc", names, result.cubicForm);
  yield* tensorLines("Γ_ab,c", names, result.connectionLower);
  yield* tensorLines("Γ_ab^c", names, result.connectionUpper);
  yield* tensorLines("dual Γ_ab,c", names, result.dualConnectionLower);
  yield* tensorLines("Ric_ab", names, result.ricci);
  yield* tensorLines("(dτ)_ab", names, result.dTau);
}
