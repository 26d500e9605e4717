// Runs and ceilings as plain data, so that the gate's rules are tested without a program or a file.
import { compareCases } from '#harness/judge/case-comparison.js';
import { indexCeilings } from '#harness/judge/ceilings.js';
import { judgeByCeilings } from '#harness/judge/gate.js';
import { ratchetCeilings } from '#harness/judge/ratchet.js';

export const MACHINE = { platform: 'linux-x64', systemFonts: 'installed', projectFonts: 'own', fidelity: '1.0.0' };
export const DRAWN = { programs: { Chromium: '156' }, fonts: { Inter: 'inter-1' } };

/** A measured view. Its id is `case@view`, in the suite `s`. */
export function view(id, score, more = {}) {
  const [name, part] = id.split('@');
  return {
    id: `s/${id}`,
    suite: 's',
    case: name,
    view: part ?? '',
    status: 'fail',
    score,
    pass: 2,
    warnings: [],
    regions: [],
    images: {},
    defects: score === null ? undefined : {},
    drawnWith: score === null ? undefined : DRAWN,
    digests: { original: score === null ? undefined : 'original', settings: 'settings' },
    ...more,
  };
}

export const crash = (id, more) =>
  view(id, null, { fault: 'candidate', code: 'converter-failed', message: 'It printed: token=hunter2', ...more });

/** A project's ceilings, which `ratchet` changes and `gate` judges by. */
export class Scene {
  constructor(files = []) {
    this.files = structuredClone(files);
  }

  static recorded(results, options) {
    const scene = new Scene();
    scene.ratchet(results, options);
    return scene;
  }

  get ceilings() {
    return indexCeilings(this.files);
  }

  ceiling(id) {
    return this.ceilings.views.get(`s/${id}`);
  }

  /** `base` is `{ scene, measured }`, where `measured` are views, or why there are none. */
  compare(results, { machine, critics = [], facts, only, partial, base } = {}) {
    const config = { suites: { s: {} }, critics: Object.fromEntries(critics.map(({ name }) => [name, {}])) };
    const report = { format: 1, results, critics, partial, environment: { ...MACHINE, ...machine } };
    const names = [...new Set(results.map((result) => result.case))];
    const cases = names.map((name) => ({
      id: `s/${name}`,
      suite: 's',
      name,
      only,
      settings: { pass: 2, failOnCriticalDefects: true },
    }));
    const known = new Map(cases.map(({ id }) => [id, { projectFonts: 'own', settings: {}, files: {}, ...facts }]));
    const comparisons = compareCases({ config }, report, cases, this.ceilings, known).map((each) => ({
      ...each,
      base: base && { ref: 'main', recorded: base.scene.ceilings.cases.get(each.id), measured: base.measured },
    }));
    return { project: { config }, report, comparisons };
  }

  gate(results, options) {
    const { project, report, comparisons } = this.compare(results, options);
    return judgeByCeilings(project, report, comparisons, this.ceilings);
  }

  /** Gives the kinds of change. */
  ratchet(results, options = {}) {
    const { project, report, comparisons } = this.compare(results, options);
    const rules = { raise: [], prune: false, rerecord: false, ...options };
    const { write, remove, changes } = ratchetCeilings(
      project,
      { comparisons, critics: report.critics },
      this.ceilings,
      rules,
    );
    const keyOf = (file) => file.critic ?? file.case;
    const replaced = [...write, ...remove].map(keyOf);
    this.files = JSON.parse(
      JSON.stringify([...this.files.filter((file) => !replaced.includes(keyOf(file))), ...write]),
    );
    return changes.map(({ change }) => change);
  }
}

/** The run's status, and then each view's code. */
export const codes = ({ status, results }) => [status, ...results.map(({ code }) => code)];
