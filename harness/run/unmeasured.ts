import type { Fault } from '../pair/pair.js';
import type { ViewOutcome } from './measure-view.js';

export function unmeasured({ fault, code, message, fields }: Fault): ViewOutcome {
  return { found: { score: null, fault, code, message, fields, warnings: [], regions: [], images: {} }, loaded: {} };
}
