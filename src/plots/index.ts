export { plotBayes } from "./bayes.ts";
export { plotFigure2 } from "./figure2.ts";
export { plotFit } from "./fit.ts";
export { plotSolutions } from "./solutions.ts";
export { plotSweep, type SweepFigure } from "./sweep.ts";
export { plotComparison } from "./comparison.ts";
export { plotCouplings } from "./couplings.ts";
export type { Layout } from "./layout.ts";
export { plotSpectrum } from "./spectrum.ts";
