import { FidelityError } from '../../model/errors.js';
import type { Project } from '../../plan/case.js';
import { isInside } from '../../system/files.js';
import { isAgentsCall } from '../agents-call.js';

export function keepHoldoutFromAgent(project: Project): void {
  // The agent's copy lacks a holdout that lies in the project, but its config still points to one outside.
  if (isAgentsCall() && !isInside(project.folder, project.holdout)) {
    throw new FidelityError(
      'holdout-refused',
      'The loop measures the holdout at its end. Check your work with "fidelity run --guarded".',
    );
  }
}
