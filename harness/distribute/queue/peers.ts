import { FidelityError } from '../../model/errors.js';
import { installedVersion } from '../../system/version.js';

const PEERS = ['bullmq', 'ioredis'];

/** Call it before loading the queue's code, which imports both. */
export function requireQueuePackages(): void {
  const missing = PEERS.filter((name) => !installedVersion(name));
  if (missing.length === 0) return;
  throw new FidelityError(
    'package-missing',
    `--queue needs the packages bullmq and ioredis. Install them beside Fidelity: npm install --save-dev bullmq@6 ioredis@6`,
    { packages: missing },
  );
}
