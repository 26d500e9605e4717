import { configuredCritics } from '../critics/configured.js';
import type { Config } from '../plan/schema.js';
import { formatScore } from '../report/figures.js';
import type { Report } from '../run/results.js';
import { counted, listed } from '../support/text.js';
import { costOf, type Flag, type LoopState, standingOf } from './state.js';
import { durationText } from './wording.js';

/** From a mean this high, no honest single step reaches the pass line. */
const FAR_FROM_PASSING = 20;

/** What a person should look into before trusting the result. */
export function flagsOf(state: LoopState, config: Config, after: Report, best: Report): Flag[] {
  const messages: Record<Flag['kind'], string | false | undefined> = {
    stall: state.stopped === 'stall' && stall(state),
    'fast-pass': state.stopped === 'success' && fastPass(state),
    'holdout-gap': holdoutGap(state, after),
    'protected-files': tampering(state),
    unsteady:
      after.status !== best.status &&
      `The last commit's status was "${best.status}" in the loop, and is "${after.status}" when it is checked afresh. The code or a critic is unsteady.`,
    'costly-check': costlyCheck(state),
    'own-model': ownModel(state.agent, config),
  };
  return Object.entries(messages).flatMap(([kind, message]) =>
    message ? { kind: kind as Flag['kind'], message } : [],
  );
}

function stall({ attempts, budget }: LoopState): string {
  const advice = attempts.slice(-budget.stall).every(({ agentFailed }) => agentFailed)
    ? `The agent itself failed each time: read attempts/${attempts.length}/agent.log, mend its command or its quota, and go on with --resume.`
    : 'Look at the pictures: the check may be wrong.';
  return `The loop stalled: ${counted(budget.stall, 'attempt')} in a row gained nothing. ${advice}`;
}

function fastPass({ attempts, start }: LoopState): string | false {
  if (attempts.length === 0)
    return 'The check passed before any work was done. If the pictures differ, it is too loose.';
  const before = attempts.slice(0, -1).findLast(({ kept }) => kept)?.standing ?? start;
  return (
    (attempts.length === 1 || before.mean >= FAR_FROM_PASSING) &&
    `The pass came suspiciously fast: one attempt went from a mean of ${formatScore(before.mean)} to passing. Read its diff.`
  );
}

function holdoutGap({ holdout: look }: LoopState, after: Report): string | false {
  const totals = look?.holdout;
  if (!totals || !(totals.overfitted || (after.status === 'pass' && look.status === 'fail'))) return false;
  const [hidden, visible] = [totals.mean, totals.visibleMean ?? standingOf(after).mean].map((mean) =>
    mean === null ? 'no score' : formatScore(mean),
  );
  return `There is a gap to the holdout: its mean is ${hidden}, against ${visible} on the visible set. The work may fit only what the agent could see.`;
}

function tampering({ attempts }: LoopState): string | false {
  const guilty = attempts.filter(({ restored }) => restored.length > 0);
  const files = [...new Set(guilty.flatMap(({ restored }) => restored))];
  return (
    guilty.length > 0 &&
    `${counted(guilty.length, 'attempt')} tried to change protected files, which were restored: ${listed(files)}.`
  );
}

function costlyCheck(state: LoopState): string | false {
  const { agentSeconds, checkSeconds } = costOf(state);
  return (
    state.attempts.length > 0 &&
    checkSeconds > agentSeconds &&
    `Checking took ${durationText(checkSeconds)}, and the work ${durationText(agentSeconds)}. ` +
      'Where the check costs more than the work, the loop is not worth it: make the check smaller, or do the work directly.'
  );
}

/** A model is kind to its own work. Where neither command names a model, one program means one model. */
export function ownModel(agent: string, config: Config): string | false {
  const modelIn = (command: string): string | undefined =>
    /\s(?:--model|-m)[\s=]+['"]?([^\s'"]+)/.exec(command)?.[1].toLowerCase();
  const programIn = (command: string): string | undefined =>
    /(?:^|[\s/])(claude|codex|gemini|aider|opencode)(?:\s|$)/.exec(command)?.[1];
  const workers = modelIn(agent);
  const same = configuredCritics(config).models.filter((critic) => {
    const command = critic.command?.join(' ') ?? '';
    const model = critic.model?.toLowerCase() ?? modelIn(command);
    if (!model)
      return (
        command === agent || (!workers && programIn(agent) !== undefined && programIn(agent) === programIn(command))
      );
    if (!workers)
      return agent
        .toLowerCase()
        .split(/[\s='"]+/)
        .includes(model);
    // "haiku" stands for "claude-haiku-4-5", but "gpt-5" is not "gpt-5-mini".
    const isAlias = (short: string, long: string): boolean =>
      /^[a-z]+$/.test(short) && long.split(/[-/]/).includes(short);
    return model.split('/').at(-1) === workers.split('/').at(-1) || isAlias(model, workers) || isAlias(workers, model);
  });
  return (
    same.length > 0 &&
    `The critic ${listed(same.map(({ name }) => name))} uses the worker's own model, which shares its blind spots. Give it another.`
  );
}
