import type { AnyModelFile } from "../formats/model-file.ts";
import type { FamilySpec } from "../manifolds/define.ts";
import { manifold, type Manifold, type ManifoldOptions } from "../manifolds/manifold.ts";
import { modelGeometry, type Geometry, type GeometryOptions } from "./model.ts";

/** The statistical manifold of a curved exponential family, at a point. */
export function geometry(family: FamilySpec, options: ManifoldOptions): Promise<Manifold>;
/** The q-geometry of a model's distribution. */
export function geometry(model: AnyModelFile, options?: GeometryOptions): Promise<Geometry>;
export function geometry(
  subject: FamilySpec | AnyModelFile,
  options: ManifoldOptions | GeometryOptions = {},
): Promise<Manifold | Geometry> {
  const isFamily =
    typeof subject === "string" ||
    "theta" in Object(subject) ||
    (options as ManifoldOptions | null)?.at !== undefined;
  return isFamily
    ? manifold(subject as FamilySpec, options as ManifoldOptions)
    : modelGeometry(subject as AnyModelFile, options);
}
