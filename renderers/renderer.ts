import type { Box, Layout, Pixels, Size } from '../harness/score/types.js';
import type { ProgramResult, ProgramSpec } from '../harness/support/programs.js';

export type SourceKind = 'image' | 'page' | 'pdf' | 'slides' | 'figma';

/** One file, folder or URL, on one side of a comparison. */
export interface Source {
  kind: SourceKind;
  /** An absolute path, or the URL of a page. Remote documents are fetched into files before they get here. */
  location: string;
  /** References (`NAME.reference.pdf`, `NAME.reference/`) are honoured for an original only. */
  side: 'original' | 'candidate';
}

/** The settings that can change a picture. Paths are absolute. */
export interface RenderOptions {
  /** Folders of font files, given to every renderer alike. */
  fonts: string[];
  /** What shows through transparency, as #rrggbb. */
  backdrop: string;
  /** Seconds that a page may take to load and settle, or a document to open. */
  timeout: number;
  /** Device pixels per px, where the other side does not fix it. */
  scale: number;
  /** The width of a slide or PDF page in px, instead of 96 px an inch. */
  width?: number;
  viewportHeight: number;
  colorScheme: 'light' | 'dark';
  /** Captures only the first element that matches. */
  element?: string;
  /** On a candidate page that holds all views: each match is one view, numbered from 1. */
  viewSelector?: string;
  /** Waits for an element that matches before the page counts as loaded. */
  waitFor?: string;
  /** The folder that is served, for a file inside it. Any other file is served from its own folder. */
  root?: string;
  /** Folders that are never served, even inside the root. */
  hiddenFolders: string[];
  network: 'any' | 'local';
  allowOrigins: string[];
  allowMissingAssets: boolean;
  /** Selectors whose boxes `Rendering.selected` gives. Set for an original only. */
  selectors: string[];
  /** Added to a page after its own styles. Calibration and critics plant changes with it. */
  css?: string;
}

/** What a picture covers: a view's own size, or the size that the other side asks for. */
export interface Frame {
  /** In px. */
  width: number;
  /** In px. A slide or picture knows it; a page at some width does not. */
  height?: number;
  scale: number;
  /** The height of a page's viewport, where it is not the option's. */
  viewportHeight?: number;
  /** `top` captures only the first `height` px of a page. Default `page`: all of it, whatever overflows included. */
  extent?: 'page' | 'top';
}

export interface View {
  /** A slide or page number from 1, a frame's safe and unique name, or a picture's name without extension. */
  name: string;
  /** Known without rendering. A page set against this view is rendered in this frame. */
  frame?: Frame;
  /** A slide that the deck hides. Where a candidate leaves these out, its other views are still matched rightly. */
  hidden?: boolean;
  /** Why it cannot be rendered, where that is known already. */
  fault?: string;
}

export interface Picture extends Size {
  /** Device pixels per px. `width` and `height` are in device pixels. */
  scale: number;
  /** Its colours came from inks, and are only near those that its maker saw. */
  isCmyk?: boolean;
  /** A PNG of exactly these pixels, where one exists already, so that nothing is encoded twice. */
  png?: Uint8Array;
  /** Throws a `SourceFault` where the data proves damaged. May put the pixels in `room`. */
  decode(room?: Uint8Array): Promise<Pixels>;
}

/** Files by absolute path, with the SHA-256 of what was read, or null for one that was asked for and absent. */
export type LoadedFiles = Record<string, string | null>;

export interface Rendering {
  picture: Picture;
  warnings: string[];
  /** The font families that were really used, where that is known. */
  fonts: string[];
  /** What drew it, as the report says: "Chromium 156.0.1", "deck.reference.pdf". */
  renderer: string;
  /** The picture never came to rest. It is scored with a warning, but never cached or recorded as a ceiling. */
  unstable?: boolean;
  /** Every file that the picture depends on. Undefined for a URL. */
  loaded?: LoadedFiles;
  /** It also depends on something other than `loaded`, such as the network, so it is never cached. */
  volatile?: boolean;
  /** The boxes of each of `RenderOptions.selectors`, in px. */
  selected?: Record<string, Box[]>;
  /** Costs time, so it is asked for only where needed. Valid until the source renders again or closes. */
  layout?(): Promise<Layout>;
}

export interface OpenSource {
  /** Empty for a page that has whatever width is asked of it. */
  views: View[];
  /** Views that exist but cannot be scored, such as hidden slides that a reference lacks. A candidate may have them. */
  skipped?: string[];
  /**
   * `frame` is what the other side, or the list of widths, asks for. A page obeys it. A vector document takes only its
   * scale, so that a wrong page size shows. A picture ignores it. A fault of one view throws here, not in `open`.
   */
  render(view: string, frame?: Frame): Promise<Rendering>;
  /** Of a page: the widths in px at which its CSS or scripts' media queries switch. Each is the first width of a range. */
  breakpoints?(): Promise<number[]>;
  /** Of a page: the files that it was served when its last `render` failed. */
  loadedAtFault?(): Promise<LoadedFiles | undefined>;
  /** Lines up a picture file on the other side in the way that this source lined up its own export. */
  alignCounterpart?(view: string, picture: Picture): Promise<Picture>;
  close(): Promise<void>;
}

export interface Renderer {
  /** Should be cheap, and start no program that listing the views does not need: a cached run opens sources too. */
  open(source: Source, options: RenderOptions, host: Host): Promise<OpenSource>;
}

export interface HostedProgram {
  /** The groups of the `ready` pattern's match. */
  ready: string[];
  stop(): Promise<void>;
}

/** What a renderer needs from the run. Programs are owned by the main thread, since a worker can be ended at any time. */
export interface Host {
  /** Runs a program to its end. */
  run(spec: ProgramSpec): Promise<ProgramResult>;
  /** Starts a program, and waits until its output matches `ready`. Throws a `ProgramCrash` with its output if it ends first. */
  start(spec: ProgramSpec, ready: RegExp): Promise<HostedProgram>;
  /** A new empty folder, which is removed when the run ends. */
  tempFolder(): Promise<string>;
  /** One value for each key and worker, such as a browser. `forget` makes the next call create another. */
  keep<T>(key: string, create: (forget: () => void) => Promise<T>, dispose?: (value: T) => Promise<void>): Promise<T>;
  /**
   * A folder that `produce` fills once for each key, shared by all workers and, with the cache on, by later runs.
   * The key must cover all that the content depends on. Nothing is kept where `produce` throws.
   */
  derive(key: unknown, produce: (folder: string) => Promise<void>): Promise<string>;
}
