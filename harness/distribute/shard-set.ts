import { FidelityError } from '../model/errors.js';
import { type Environment, type Inputs, type Report, scoreVersionOf } from '../model/results.js';
import { joinEnvironments } from '../run/environment.js';
import { codeDiffers } from '../run/project-code.js';
import { listed } from '../system/text.js';

export interface NamedReport {
  /** As messages call it. */
  name: string;
  report: Report;
}

type Shard = Report & Required<Pick<Report, 'shard' | 'inputs' | 'environment'>>;

export interface ShardSet {
  /** By their number. */
  shards: Shard[];
  inputs: Inputs;
  environment: Environment;
}

/** Accepts only every shard of one run, once each. */
export function completeSet(reports: NamedReport[]): ShardSet {
  const shards = reports.map(({ name, report }) => ({ name, report: asShard(name, report) }));
  const [first] = shards;
  const { count, plan } = first.report.shard;
  const inputs: Inputs = { cases: {}, files: {} };
  let { environment, commit } = first.report;
  const names = new Map<number, string>();
  for (const { name, report } of shards) {
    const foreign = (cause: string): never => {
      throw new FidelityError(
        'shard-foreign',
        `${name} is from another run than ${first.name}: it has ${cause}. Run all shards on the same checkout and kind of machine.`,
        { path: name, name: first.name },
      );
    };
    const { shard, inputs: own } = report;
    if (shard.count !== count) foreign(`${shard.count} shards, not ${count}`);
    if (scoreVersionOf(report) !== scoreVersionOf(first.report))
      foreign(`version ${scoreVersionOf(report)} of the score, not ${scoreVersionOf(first.report)}`);
    if (commit && report.commit && report.commit !== commit)
      foreign(`the commit ${report.commit.slice(0, 12)}, not ${commit.slice(0, 12)}`);
    const changed = Object.keys(own.files).find(
      (path) => Object.hasOwn(inputs.files, path) && inputs.files[path] !== own.files[path],
    );
    if (changed) foreign(`another ${changed}`);
    if (shard.plan !== plan) foreign('other originals, candidates, settings or filters, or another build of Fidelity');
    if (codeDiffers(inputs.code, own.code)) foreign("other changes to the project's code");
    const { joined, difference } = joinEnvironments(environment, report.environment);
    if (difference) foreign(difference);
    if (names.has(shard.index)) {
      throw new FidelityError(
        'shard-doubled',
        `Shard ${shard.index}/${count} is given twice: ${names.get(shard.index)} and ${name}. Leave one out.`,
        { index: shard.index, count, path: name },
      );
    }
    names.set(shard.index, name);
    environment = joined;
    commit ??= report.commit;
    inputs.code ??= own.code;
    Object.assign(inputs.cases, own.cases);
    Object.assign(inputs.files, own.files);
  }
  const missing = Array.from({ length: count }, (_, at) => at + 1).filter((index) => !names.has(index));
  if (missing.length > 0) {
    const which = listed(missing.map((index) => `${index}/${count}`));
    throw new FidelityError(
      'shard-missing',
      `${missing.length > 1 ? `Shards ${which} are` : `Shard ${which} is`} missing, so the run is incomplete. Give the reports of all ${count}.`,
      { count },
    );
  }
  return {
    shards: shards.map(({ report }) => report).sort((a, b) => a.shard.index - b.shard.index),
    inputs,
    environment,
  };
}

function asShard(name: string, report: Report): Shard {
  const { shard, inputs, environment, results, status, message } = report;
  if (!shard && status === 'error' && results.length === 0) {
    throw new FidelityError(
      'shard-unmeasured',
      `${name} is of a run that measured nothing. Run that shard again. It said: ${message}`,
      { path: name },
    );
  }
  if (!shard)
    throw new FidelityError('shard-invalid', `${name} is not a shard. Give what "fidelity run --shard I/N" wrote.`, {
      path: name,
    });
  const { index, count, views } = shard;
  const isNumbered = [index, count].every(Number.isInteger) && index >= 1 && index <= count && count <= 10_000;
  if (!isNumbered || !inputs?.files || !environment || views !== results.length) {
    throw new FidelityError('shard-invalid', `${name} is damaged, or has been edited. Run that shard again.`, {
      path: name,
    });
  }
  return report as Shard;
}
