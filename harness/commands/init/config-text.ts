import type { Group } from './project-files.js';

export interface SuitePlan extends Group {
  /** Exactly one of the two is set. */
  candidate?: string;
  convert?: string[];
}

/** What a project without any originals starts with. */
export const EXAMPLE_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Example</title>
<style>
  body { margin: 32px; font: 16px/1.5 sans-serif; color: #212529; }
  .button { display: inline-block; margin-top: 8px; padding: 8px 16px; background: #2257d6; color: #fff; }
</style>
<h1>Example</h1>
<p>Move or recolour the button in candidates/pages/example/index.html, and run Fidelity again.</p>
<a class="button">A button</a>
`;

/** The text of fidelity.config.json. Every line that is commented out works once its slashes are taken away. */
export function configText(suites: SuitePlan[], { schema, fonts }: { schema: string; fonts: boolean }): string {
  const lines = [
    `"$schema": ${JSON.stringify(schema)},`,
    '',
    '// A score is the percentage of visible content that does not match. A view passes at or below this line,',
    '// unless it has a critical defect, such as a lost word.',
    '"pass": 2,',
    '',
    '// Folders of font files, given to every renderer alike, so that text wraps the same way on both sides.',
    `${fonts ? '' : '// '}"fonts": ["fonts"],`,
    '',
    '"suites": {',
    ...suites.flatMap((suite, index) => indented(suiteLines(suite, index === 0, index < suites.length - 1))),
    '}',
  ];
  return `{\n${indented(lines).join('\n')}\n}\n`;
}

function indented(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

function suiteLines(
  { name, kind, originals, candidate, convert }: SuitePlan,
  explains: boolean,
  hasNext: boolean,
): string[] {
  const comment = (...lines: string[]): string[] => (explains ? lines.map((line) => `// ${line}`) : []);
  const ignored = kind === 'pages' ? '"selector": ".clock"' : '"rect": { "x": 0, "y": 0, "width": 120, "height": 20 }';
  const output = convert
    ? [
        ...comment(
          'The code under test, run without a shell. It writes one file, or one for each view, into the folder {out}.',
          'Name them if they are not alone there: "candidate": "{out}/slide-{view}.html"',
        ),
        `"convert": [${convert.map((word) => JSON.stringify(word)).join(', ')}]`,
      ]
    : [
        ...comment(
          'What was made of each original: a file, a folder or a URL. {view} is a slide, page or width.',
          'To have Fidelity make it on each run, write instead: "convert": ["node", "convert.js", "{original}", "{out}"]',
        ),
        `"candidate": ${JSON.stringify(candidate)}`,
      ];
  const lines = [
    ...comment(
      "Matched below corpus/, and below holdout/. {case} is a match's path from the first *, without extension.",
    ),
    `"originals": ${JSON.stringify(originals)},`,
    ...(kind === 'pages' ? ['"widths": [390, 768, 1280], // or a sweep: "320..1400:40"'] : []),
    ...comment(`"ignore": [{ ${ignored}, "reason": "shows the time" }],`),
    ...output,
  ];
  return [`${JSON.stringify(name)}: {`, ...indented(lines), hasNext ? '},' : '}'];
}
