import { groupBy, highest, sum } from '../../explain/causes/numbers.js';
import type { EditedFiles } from '../../explain/fixes/edited-files.js';
import { needsDrawing, wantedValueKeyOf } from '../../explain/fixes/wanted-values.js';
import type { Bench, Retake } from './bench.js';

const PER_ROUND = 8;
/** Other faults can hide the gain of a right value, so one that fails gets another round. */
const ATTEMPTS = 2;

/** The values that findings state and no layout shows, such as a radius. Each is drawn alone before it may become a fix. */
export class StatedValues {
  /** The keys of those that lowered the score. */
  readonly borneOut = new Set<string>();
  private readonly attempts = new Map<string, number>();

  /** Draws the costliest, each in the view where it costs most. */
  async draw(retakes: Retake[], files: EditedFiles, bench: Bench): Promise<void> {
    const stated = retakes.flatMap((retake) => {
      const { page, found } = retake;
      if (!page) return [];
      const { dom } = page.evidence;
      return page.findings.filter(needsDrawing).map((finding) => {
        const { node = 0, longhand, value } = finding.target ?? {};
        const classes =
          dom.nodes[node].classes?.text.split(' ').map((name) => `[class~=${JSON.stringify(name)}]`) ?? [];
        const cost = sum(found?.causes ?? [], (cause) => (cause.key === finding.key ? cause.cost : 0));
        return {
          retake,
          cost,
          key: wantedValueKeyOf(finding, dom),
          css: `${dom.name(node)}${classes.join('')} { ${longhand}: ${value} !important }`,
        };
      });
    });
    const open = [...groupBy(stated, ({ key }) => key)]
      .filter(([key]) => !this.borneOut.has(key) && (this.attempts.get(key) ?? 0) < ATTEMPTS)
      .flatMap(([, alike]) => highest(alike, ({ cost }) => cost) ?? [])
      .filter(({ cost }) => cost > 0)
      .sort((a, b) => b.cost - a.cost);
    const trial = await files.trial();
    for (const { retake, key, css, cost } of open.slice(0, PER_ROUND)) {
      if (bench.isSpent()) return;
      this.attempts.set(key, (this.attempts.get(key) ?? 0) + 1);
      const [{ score }] = await bench.score([retake.view], { ...trial, css: (trial.css ?? '') + css });
      if (score < retake.score - cost / 4) this.borneOut.add(key);
    }
  }
}
