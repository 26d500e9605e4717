import { configuredCritics } from '../critics/configured.js';
import type { Report } from '../model/results.js';
import type { Config } from '../plan/schema.js';
import { formatScore, scoreText } from '../report/figures.js';
import { counted, listed } from '../system/text.js';
import { costOf, type Flag, hasCurrentScores, type LoopState, standingOf } from './state.js';
import { durationText } from './wording.js';

/** From a mean this high, no honest single step reaches the pass line. */
const FAR_FROM_PASSING = 20;

type Raised = Pick<Flag, 'message' | 'fields'> | false | undefined;

/** What a person should look into before trusting the result. `best` is the loop's own report of the last commit. */
export function flagsOf(state: LoopState, config: Config, after: Report, best?: Report): Flag[] {
  const flags: Record<Flag['kind'], Raised> = {
    stall: state.stopped === 'stall' && stall(state),
    'fast-pass': state.stopped === 'success' && fastPass(state),
    'holdout-gap': holdoutGap(state, after),
    'protected-files': tampering(state),
    unsteady: best &&
      after.status !== best.status && {
        message: `The last commit's status was "${best.status}" in the loop, and is "${after.status}" when it is checked afresh. The code or a critic is flaky.`,
        fields: { inLoop: best.status, afresh: after.status },
      },
    'costly-check': costlyCheck(state),
    'own-model': ownModel(state.agent, config),
  };
  const entries = Object.entries(flags) as [Flag['kind'], Raised][];
  return entries.flatMap(([code, flag]) => (flag ? { kind: code, code, ...flag } : []));
}

function stall({ attempts, budget }: LoopState): Raised {
  const agentFailed = attempts.slice(-budget.stall).every((attempt) => attempt.agentFailed);
  const advice = agentFailed
    ? `The agent itself failed each time: read attempts/${attempts.length}/agent.log, fix its command or its quota, and go on with --resume.`
    : 'Look at the pictures: the check may be wrong.';
  return {
    message: `The loop stalled: ${counted(budget.stall, 'attempt')} in a row gained nothing. ${advice}`,
    fields: { attempts: budget.stall, agentFailed },
  };
}

function fastPass({ attempts, start }: LoopState): Raised {
  const fields = { attempts: attempts.length };
  if (attempts.length === 0) {
    return { message: 'The check passed before any work was done. If the pictures differ, it is too loose.', fields };
  }
  const last = attempts.slice(0, -1).findLast(({ kept }) => kept);
  if (last && !hasCurrentScores(last)) return false;
  const { mean } = last?.standing ?? start;
  return (
    (attempts.length === 1 || mean >= FAR_FROM_PASSING) && {
      message: `The pass came suspiciously fast: one attempt went from a mean of ${formatScore(mean)} to passing. Read its diff.`,
      fields: { ...fields, from: mean },
    }
  );
}

function holdoutGap({ holdout: look }: LoopState, after: Report): Raised {
  const totals = look?.holdout;
  if (!totals || !(totals.overfitted || (after.status === 'pass' && look.status === 'fail'))) return false;
  const fields = { mean: totals.mean, visibleMean: totals.visibleMean ?? standingOf(after).mean };
  const [hidden, visible] = [fields.mean, fields.visibleMean].map((score) => scoreText({ score }));
  return {
    message: `There is a gap to the holdout: its mean is ${hidden}, against ${visible} on the visible set. The work may fit only what the agent could see.`,
    fields,
  };
}

function tampering({ attempts }: LoopState): Raised {
  const tried = attempts.filter(({ restored }) => restored.length > 0);
  const files = [...new Set(tried.flatMap(({ restored }) => restored))];
  return (
    tried.length > 0 && {
      message: `${counted(tried.length, 'attempt')} tried to change protected files, which were restored: ${listed(files)}.`,
      fields: { attempts: tried.map(({ number }) => number), files },
    }
  );
}

function costlyCheck(state: LoopState): Raised {
  const cost = costOf(state);
  return (
    state.attempts.length > 0 &&
    cost.checkSeconds > cost.agentSeconds && {
      message:
        `Checking took ${durationText(cost.checkSeconds)}, and the work ${durationText(cost.agentSeconds)}. ` +
        'Where the check costs more than the work, the loop is not worth it: make the check smaller, or do the work directly.',
      fields: cost,
    }
  );
}

/** A model is kind to its own work. Where neither command names a model, one program means one model. */
export function ownModel(agent: string, config: Config): Raised {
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
  const critics = same.map(({ name }) => name);
  return (
    critics.length > 0 && {
      message: `The critic ${listed(critics)} uses the worker's own model, which shares its blind spots. Give it another.`,
      fields: { critics },
    }
  );
}
