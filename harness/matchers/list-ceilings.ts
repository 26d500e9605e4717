// Prints the names of a project's ceilings. Test runners collect their tests synchronously, so this is a process of its own.

import { messageOf } from '../model/errors.js';
import { loadProject } from '../plan/config.js';
import { readCeilings } from '../store/ceilings.js';
import type { CeilingTest } from './ceilings.js';

try {
  const { views, critics } = await readCeilings(await loadProject(JSON.parse(process.argv[2])));
  const tests: CeilingTest[] = [
    ...[...views.keys()].map((view) => ({ title: view, view })),
    ...[...critics.keys()].map((critic) => ({ title: `critic ${critic}`, critic })),
  ];
  console.log(JSON.stringify(tests));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
