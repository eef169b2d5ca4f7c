// The cell's law applied to one sample. Twin of peakOf() in src/models/law.ts.

import package::common::buffers::batch;
import package::common::elementary::log1pOver;

struct Peak {
  offset: f32,
  // The likeliest state's. The sample is valid if it is positive.
  bracket: f32,
  logWeight: f32,
  // The bracket at E = 0.
  base: f32,
}

fn peakOf(low: f32, high: f32) -> Peak {
  let r = batch.r;
  var exponent = high + batch.level;
  var peak = Peak(batch.level, batch.base + r * high, 0, batch.base);
  if batch.floor > 0 {
    let anchor = select(low, high, r < 0);
    exponent = batch.level + (high - anchor);
    peak = Peak(batch.level - anchor, batch.floor + r * (high - anchor), 0, batch.floor - r * anchor);
  }
  if peak.bracket >= 0.5 {
    peak.logWeight = exponent * log1pOver(r * exponent);
  } else if peak.bracket > 0 {
    peak.logWeight = log(peak.bracket) / r;
  }
  return peak;
}
