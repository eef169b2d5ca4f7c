// The user's own models of one size, in place of random ones.

import { isAllowed, offsetsIn, spreadOf } from "../factor-model.ts";
import { asFactorModel, eachTerm, isPairwise, type Model } from "../model.ts";
import { eachSpinTerm, pairIndex, termPlanes, type SpinModel } from "../spin-model.ts";
import { gaussian, type Batch, type Ensemble } from "./ensemble.ts";

/** What the choice of a method and a device needs to know of a model. The sums are of squares. */
interface Traits {
  terms: number;
  couplings: number;
  fields: number;
  constant: number;
}

function ensembleOf(
  n: number,
  seed: number,
  count: number,
  traitsAt: (index: number) => Traits,
  own: Partial<Batch>,
): Ensemble {
  const weakest = { sd: Infinity, fieldSd: Infinity };
  const batch: Batch = { count, largest: 0, weakest, fieldless: false, shifted: false, ...own };
  const ensemble = { ...gaussian(n, 0, 0, seed), batch };
  for (let index = 0, most = 0; index < count; index++) {
    const { terms, couplings, fields, constant } = traitsAt(index);
    const [sd, fieldSd] = [Math.sqrt(couplings / (pairIndex(n, 0) || 1)), Math.sqrt(fields / n)];
    if (terms > most) [most, batch.largest] = [terms, index];
    ensemble.sd = Math.max(ensemble.sd, sd);
    ensemble.fieldSd = Math.max(ensemble.fieldSd, fieldSd);
    weakest.sd = Math.min(weakest.sd, sd);
    weakest.fieldSd = Math.min(weakest.fieldSd, fieldSd || Infinity);
    batch.fieldless ||= fieldSd === 0;
    batch.shifted ||= constant !== 0;
  }
  weakest.fieldSd = Math.min(weakest.fieldSd, ensemble.fieldSd);
  return ensemble;
}

const sumOfSquares = (values: Float64Array) => values.reduce((sum, value) => sum + value * value, 0);

/** Packs as many models as `terms` has room for. */
export function batchOfSpins(
  terms: Float64Array,
  n: number,
  modelAt: (index: number) => SpinModel,
  seed: number,
): Ensemble {
  function pack(index: number): Traits {
    const model = modelAt(index);
    const first = index * termPlanes(n);
    let count = 0;
    eachSpinTerm(model, (term, plane) => (count += Number((terms[first + plane] = term) !== 0)));
    const { couplings, fields, constant } = model;
    return { terms: count, couplings: sumOfSquares(couplings) / 2, fields: sumOfSquares(fields), constant };
  }
  return ensembleOf(n, seed, terms.length / termPlanes(n), pack, { terms });
}

function traitsOfSpins(model: Model): Traits {
  let [terms, couplings] = [0, 0];
  const { fields, constant } = eachTerm(
    model,
    (_i, _j, J) => ([terms, couplings] = [terms + 1, couplings + J * J]),
  );
  return { terms, couplings, fields: sumOfSquares(fields), constant };
}

/** A variable's field is what its tables add to each of its states, on average over the other variables. */
function traitsOfTables(model: Model): Traits {
  const { cardinalities, factors, constant } = asFactorModel(model);
  const fields = cardinalities.map((states) => new Float64Array(states));
  let [terms, couplings] = [0, 0];
  for (const { scope, table } of factors) {
    const { mean, reach } = spreadOf(table);
    [terms, couplings] = [terms + table.length, couplings + reach * reach];
    for (const i of scope)
      offsetsIn(cardinalities, [i], scope).forEach((state, at) => {
        fields[i][state] +=
          (isAllowed(table[at]) ? table[at] - mean : -1 - reach) * (cardinalities[i] / table.length);
      });
  }
  const size = fields.reduce((sum, field) => sum + spreadOf(field).reach ** 2, 0);
  return { terms, couplings, fields: size > 1e-24 * couplings ? size : 0, constant };
}

/** For models with the same cardinalities. */
export function batchOfModels(models: Model[], seed: number): Ensemble {
  const { cardinalities } = models[0];
  const spins = models.every(isPairwise);
  const traitsAt = (index: number) => (spins ? traitsOfSpins : traitsOfTables)(models[index]);
  const ensemble = ensembleOf(cardinalities.length, seed, models.length, traitsAt, { models });
  return spins ? ensemble : { ...ensemble, cardinalities };
}
