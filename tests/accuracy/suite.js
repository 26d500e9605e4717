import { scorePictures } from '#harness/score/index.js';
import { withHost } from '#renderers/host.js';
import { pictureOfPng } from '#renderers/picture.js';
import { decks } from './changes/decks.js';
import { pages } from './changes/pages.js';
import { pdfs } from './changes/pdfs.js';
import { pictures } from './changes/pictures.js';
import { labelFor, missesOf, modesOf } from './judge.js';
import { Renderer } from './render.js';

export const PAIRS = [...pages, ...pictures, ...decks, ...pdfs];

const repeated = PAIRS.find(({ name }, index) => PAIRS.findIndex((pair) => pair.name === name) < index);
if (repeated) throw new Error(`Two pairs are named ${repeated.name}.`);

/** One result for each pair and mode. `kept` is a `KeptPairs`. */
export function measure(pairs, kept) {
  return withHost(async (host) => {
    const fresh = pairs.filter((pair) => !kept?.has(pair));
    const renderer = new Renderer(host, fresh);
    const results = [];
    try {
      for (const pair of pairs) {
        const rendered = fresh.includes(pair) ? await renderer.render(pair) : kept.read(pair);
        if (fresh.includes(pair)) kept?.write(pair, rendered);
        kept?.writeLabel(pair);
        results.push(...(await resultsOf(pair, rendered, kept)));
      }
    } finally {
      await renderer.close();
    }
    return results;
  });
}

async function resultsOf(pair, rendered, kept) {
  const { name, group } = pair;
  const { scale } = rendered.original;
  const original = await pictureOfPng(rendered.original.png, scale).decode();
  const candidate = await pictureOfPng(rendered.candidate.png, scale).decode();
  if (!pair.label.mayBeIdentical && Buffer.compare(original.data, candidate.data) === 0) {
    throw new Error(`The change of ${name} does not show: its pictures are identical.`);
  }
  return Object.entries(modesOf(rendered)).map(([mode, layouts]) => {
    const scored = scorePictures(original, candidate, { scale, layouts });
    const defects = scored.criticalDefects;
    const label = labelFor(pair.label, layouts);
    const misses = missesOf(label, scored);
    kept?.writeDiff(pair, mode, misses.length > 0 && scored.drawDiff());
    return { name, group, mode, label, score: scored.score, defects, misses };
  });
}
