import type { Fault } from './pairing/pair.js';
import type { Outcome } from './view/measure-view.js';

export function unmeasured({ fault, message }: Fault): Outcome {
  return { found: { score: null, fault, message, warnings: [], regions: [], images: {} }, loaded: {} };
}
