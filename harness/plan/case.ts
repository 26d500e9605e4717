import type { RenderOptions } from '../../renderers/renderer.js';
import type { Tolerance } from '../score/types.js';
import type { Config, IgnoreRule, RemoteOriginal, SuiteConfig } from './schema.js';
import type { PlannedState } from './states.js';
import type { Widths } from './widths.js';

/** A loaded config and the folders around it. All paths are absolute. */
export interface Project {
  folder: string;
  configFile: string;
  config: Config;
  corpus: string;
  /** May lie outside `folder`, and need not exist. */
  holdout: string;
  baselines: string;
  reports: string;
}

/** The settings of one case, with defaults filled in and paths made absolute. */
export interface Settings {
  pass: number;
  failOnCriticalDefects: boolean;
  maxRegions?: number;
  metric: 'content' | 'pixelmatch';
  threshold: number;
  /** Only what the user set: the score knows its own defaults. */
  tolerance: Partial<Tolerance>;
  ignore: IgnoreRule[];
  widths: Widths;
  states?: PlannedState[];
  /** The user set `scale`, so a screenshot's density does not count. */
  scaleIsGiven?: boolean;
  convertTimeout: number;
  render: RenderOptions;
  /** The candidate may not use the network, whatever the original may. */
  confined?: boolean;
  /** A critic needs `drawnText` also where the original is a plain picture. */
  seeksDrawnText?: boolean;
  /** A critic needs `semantics`. */
  seeksOutline?: boolean;
}

/** One original with its candidate. Plain data, so that it can travel to a thread or another machine. */
export interface Case {
  /** `suite/name`. A result's id adds `@view`. */
  id: string;
  suite: string;
  /** What `{case}` stands for. */
  name: string;
  /** An absolute path, or the URL of a page. */
  original: string;
  /** Where `original` is fetched from, if it is not there yet. */
  remote?: RemoteOriginal;
  /** Why the original cannot be used, where planning found that out. The other cases still run. */
  problem?: string;
  /** An absolute path or a URL, which may still hold `{out}`, `{view}` and `{port}`. */
  candidate: string;
  /** Where the converter and the server run: the config's folder. */
  cwd: string;
  /** Added to their environment. Undefined removes a name. */
  env?: Record<string, string | undefined>;
  convert?: SuiteConfig['convert'];
  inputs?: string[];
  server?: SuiteConfig['server'];
  settings: Settings;
  /** Measures only the views that match one of these names or globs. */
  only?: string[];
  /** Measures only the views from the share `from / of` up to `to / of`, so that machines can share one case. */
  part?: { from: number; to: number; of: number };
}
