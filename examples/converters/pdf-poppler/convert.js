// Usage: node convert.js PDF OUT. Writes 1.svg, 2.svg, … with Poppler's pdftocairo, which takes one page at a time.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const [pdf, out] = process.argv.slice(2);

function poppler(program, ...args) {
  try {
    return execFileSync(program, args, { encoding: 'utf8' });
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    console.error(`${program} is not installed. Run "sudo apt-get install poppler-utils" or "brew install poppler".`);
    process.exit(1);
  }
}

const pages = Number(/^Pages:\s+(\d+)$/m.exec(poppler('pdfinfo', pdf))[1]);
for (let page = 1; page <= pages; page++) {
  poppler('pdftocairo', '-svg', '-f', `${page}`, '-l', `${page}`, pdf, join(out, `${page}.svg`));
}
