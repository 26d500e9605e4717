import { Command } from 'commander';
import { isNewMiss, readFigures, writeFigures } from './figures.js';
import { KeptPairs } from './kept-pairs.js';
import { measure, PAIRS } from './suite.js';
import { describeMiss, tableOf } from './table.js';

const command = new Command('npm run accuracy --')
  .description('Scores pairs that were made by known changes, and holds each against its label.')
  .argument('[filters...]', 'only the pairs whose name holds one of these, or whose group is one')
  .option('--update', 'rewrite figures.json')
  .option(
    '--pairs <folder>',
    'keep the pairs and the diffs of misses here; empty it after a change to how they are drawn',
  )
  .parse();
const [filters, options] = [command.args, command.opts()];
const isWhole = filters.length === 0;

const pairs = PAIRS.filter(
  ({ name, group }) => isWhole || filters.some((filter) => name.includes(filter) || group === filter),
);
if (pairs.length === 0) command.error(`No pair matches ${filters.join(' or ')}.`);
if (options.update && !isWhole) command.error('--update needs all pairs. Leave out the filters.');

const figures = readFigures();
const results = await measure(pairs, options.pairs && new KeptPairs(options.pairs));
const missed = results.filter(({ misses }) => misses.length > 0);
const fresh = missed.filter((result) => isNewMiss(result, figures));

console.log(tableOf(results, isWhole ? figures.totals : undefined));
if (isWhole) console.log('The committed figures are in brackets.');
for (const result of missed) console.log(`${fresh.includes(result) ? 'NEW' : '   '} ${describeMiss(result)}`);
console.log(`${pairs.length} pairs, ${results.length} scores, ${missed.length} misses, ${fresh.length} of them new.`);

if (options.update) writeFigures(results);
else if (fresh.length > 0) process.exitCode = 1;
