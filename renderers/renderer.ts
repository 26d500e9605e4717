import type { Diagnostic } from '../harness/model/diagnostics.js';
import type { Box, Size } from '../harness/model/geometry.js';
import type { Layout, TextRun } from '../harness/model/layout.js';
import type { OutlineItem } from '../harness/model/outline.js';
import type { Pixels } from '../harness/model/pixels.js';
import type { Reached, State } from '../harness/model/states.js';
import type { PageStyles, StyleLab } from '../harness/model/styles.js';
import type { TryOut } from '../harness/model/trials.js';
import type { ProgramResult, ProgramSpec } from '../harness/system/programs.js';
import type { Density } from './image/density.js';

export type SourceKind = 'image' | 'page' | 'pdf' | 'slides' | 'figma';

/** One file, folder or URL, on one side of a comparison. */
export interface Source {
  kind: SourceKind;
  /** An absolute path, or the URL of a page. Remote documents are fetched into files before they get here. */
  location: string;
  /** References (`NAME.reference.pdf`, `NAME.reference/`) are honoured for an original only. */
  side: 'original' | 'candidate';
}

/** What signs a page in. It is no part of any digest, report or message. */
export interface Credentials {
  /** The path of a file that Playwright wrote. */
  storageState?: string;
  /** For the page's own origin. A value may hold `${VARIABLE}`. */
  headers?: Record<string, string>;
}

/** The settings that can change a picture. Paths are absolute. */
export interface RenderOptions {
  /** Folders of font files, given to every renderer alike. */
  fonts: string[];
  /** For a family that is missing, the family to draw it in. */
  fontSubstitutes?: Record<string, string>;
  /** On a page that is set against a deck or design: its families, for which it gets the substitutes that `doctor` names. */
  deckFonts?: DeckFonts;
  /** What shows through transparency, as #rrggbb. */
  backdrop: string;
  /** Seconds that a page may take to load and settle, or a document to open. */
  timeout: number;
  /** Device pixels per px, where the other side does not fix it. */
  scale: number;
  crop?: Crop;
  /** The width of a slide or PDF page in px, instead of 96 px an inch. */
  width?: number;
  viewportHeight: number;
  colorScheme: 'light' | 'dark';
  /** `phone` has touch and no hover, and obeys the viewport tag. */
  device?: 'desktop' | 'phone';
  /** `top` captures only the first screen of a page that is not set against a picture. */
  extent?: 'page' | 'top';
  /** The address at which a local `index.html` is opened, from its folder. */
  route?: string;
  credentials?: Credentials;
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
  /** By absolute path: what a page is served in place of these files. Fixes are tried with it. */
  replaced?: Record<string, Uint8Array>;
  /** The same for what a build or a server made from edited files. */
  rewrites?: Rewrite[];
  /** The project's folder, where the sources of a page's styles are looked for. It changes no picture. */
  project?: string;
}

/** Replaces the text of a stylesheet, or a list of classes in quotes, in what a page is served. */
export interface Rewrite {
  from: string;
  to: string;
  isClassList?: true;
  /** Only in the answer for this path of a URL. */
  at?: string;
}

/** The families that a deck or design asks for and does not embed. */
export interface DeckFonts {
  families: string[];
  /** LibreOffice draws the original, so a font that only the browser can read counts as missing. */
  isForLibreOffice: boolean;
}

export interface AskedFont {
  /** A family, or in a PDF a PostScript name. */
  name: string;
  isEmbedded: boolean;
}

/** What is cut off each edge of a picture file, in the file's own pixels. */
export interface Crop {
  top?: number;
  right?: number;
  bottom?: number;
  left?: number;
  /** Default `original`. */
  side?: Source['side'] | 'both';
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
  /** A page is brought into this state first. */
  state?: State;
  /** The state's steps were found and not chosen, so they may neither leave the page nor send anything. */
  isGuarded?: boolean;
  /** Asks a page for `Rendering.outline`. */
  withOutline?: boolean;
  /** Asks a page for `Rendering.showsOnlyPictureFiles`. */
  withPictures?: boolean;
}

export interface View {
  /** A slide or page number from 1, a frame's safe and unique name, or a picture's name without extension. */
  name: string;
  /** Known without rendering. A page set against this view is rendered in this frame. */
  frame?: Frame;
  /** A slide that the deck hides. Where a candidate leaves these out, its other views are still matched rightly. */
  hidden?: boolean;
  /** Why it cannot be rendered, where that is known already. */
  fault?: Diagnostic;
}

export interface Picture extends Size {
  /** Device pixels per px. `width` and `height` are in device pixels. */
  scale: number;
  density?: Density;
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
  warnings: Diagnostic[];
  /** The font families that were really used, where that is known. */
  fonts: string[];
  /** What drew it, as the report says: "Chromium 156.0.1", "deck.reference.pdf". */
  renderer: string;
  /** The programs that drew it with their versions, and each local font family that did with a digest of its files. */
  drawnWith?: { programs: Record<string, string>; fonts: Record<string, string> };
  /** The picture never came to rest. It is scored with a warning, but never cached or recorded as a ceiling. */
  unstable?: boolean;
  /** Every file that the picture depends on. Undefined for a URL. */
  loaded?: LoadedFiles;
  /** It also depends on something other than `loaded`, such as the network, so it is never cached. */
  volatile?: boolean;
  /** Of an HTML page: whether a phone would lay it out at the phone's own width. */
  viewportTag?: boolean;
  /** The picture shows only the top of a page that goes on below it. */
  isCut?: boolean;
  /** Of a page in a state, or of a capture of that. */
  reached?: Reached;
  /** Of a page that was asked for it, or of a capture. It may go on past the picture's end. */
  outline?: OutlineItem[];
  /** Of a page that was asked for it: it shows no canvas, frame or large inline picture. */
  showsOnlyPictureFiles?: boolean;
  /** The boxes of each of `RenderOptions.selectors`, in px. */
  selected?: Record<string, Box[]>;
  /** Of a page, once `styles` has been read with its rules, and valid as long as that. */
  tryOut?: TryOut;
  /** Costs time, so it is asked for only where needed. Valid until the source renders again or closes. */
  layout?(): Promise<Layout>;
  /** The layout's `texts` alone, without their elements, which costs less. Valid as long as `layout`. */
  texts?(): Promise<TextRun[]>;
  /** Of a page, and valid as long as `layout`. An original's come without rules. */
  styles?(properties: string[], withRules: boolean): Promise<PageStyles>;
  /** Of a page that is still open, once `styles` has been read. */
  lab?: StyleLab;
}

export interface OpenSource {
  /** Empty for a page that has whatever width is asked of it. */
  views: View[];
  /** Views that exist but cannot be scored, such as hidden slides that a reference lacks. A candidate may have them. */
  skipped?: string[];
  /** Of a deck or design. */
  deckFonts?: DeckFonts;
  /** Of a deck, PDF or design: the fonts of a view's text, without drawing it. */
  askedFonts?(view: string): Promise<AskedFont[]>;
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

/** A page in a browser. */
export interface PageSource {
  /** `view` counts the matches of `viewSelector` from 0. */
  render(frame: Frame, view?: number): Promise<Rendering>;
  countViews(selector: string): Promise<number>;
  breakpoints(): Promise<number[]>;
  loadedAtFault(): Promise<LoadedFiles | undefined>;
  close(): Promise<void>;
}

/** What a renderer needs from the run. Programs and pages are the main thread's, since a worker can be ended at any time. */
export interface Host {
  /** Aborts when the run is interrupted or over, which ends its programs. */
  signal: AbortSignal;
  /** More runs will follow on it, so work may be done in advance. */
  isWarm?: boolean;
  /** Runs a program to its end. */
  run(spec: ProgramSpec): Promise<ProgramResult>;
  openPage(source: Source, options: RenderOptions): Promise<PageSource>;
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
