import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';

export const STYLE = `body { margin: 0; font: 16px/24px sans-serif; color: #222; }
h1, p { margin: 0; padding: 8px 16px; }
.card { margin: 16px; padding: 12px; background: #dde8f4; }`;

export const BODY = `<h1>Tide tables</h1>
<p>High water is at ten past six.</p>
<p>The ferry leaves on the hour.</p>
<p>Dogs travel free of charge.</p>
<p>Bring a coat in all seasons.</p>
<div class="card">Tickets are sold on board.</div>`;

export function page(body = BODY, css = '') {
  return `<!doctype html>\n<meta charset="utf-8">\n<style>\n${STYLE}\n${css}\n</style>\n${body}`;
}

/** The page's screenshots, by width. */
export async function screenshotsOf(html, widths) {
  const folder = folderWith({ 'page.html': html });
  const args = ['compare', 'page.html', 'page.html', '--widths', widths.join(), '--out', 'out', '--json'];
  const { report } = await fidelity(folder, args);
  return Object.fromEntries(
    report.results.map((each) => [each.view, readFileSync(join(folder, 'out', each.images.original))]),
  );
}

/** One critic's findings in the files of one case, each as "rule file:line". */
export function findingsIn(report, critic, name) {
  return report.critics
    .find((each) => each.name === critic)
    .findings.filter(({ file }) => file.startsWith(`site/${name}/`))
    .map(({ rule, file, line }) => `${rule} ${file.slice(`site/${name}/`.length)}:${line}`);
}
