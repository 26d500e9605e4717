import { FidelityError } from '../../harness/model/errors.js';
import { fontEnvironment } from '../fonts/fontconfig.js';
import type { Host } from '../renderer.js';
import { findChromium, NO_CHROMIUM } from './find.js';
import { type Launched, launch } from './launch.js';

export interface Browser extends Launched {
  host: Host;
}

/** This host's browser. Once it has died, the next call starts another. */
export function browserFor(host: Host, fonts: string[]): Promise<Browser> {
  return host.keep(
    `chromium ${JSON.stringify(fonts)}`,
    async (onEnd) => {
      const chromium = await findChromium();
      if (!chromium) throw new FidelityError('program-missing', NO_CHROMIUM);
      const [folder, env] = await Promise.all([host.tempFolder(), fontEnvironment(fonts, host)]);
      const launched = await launch(chromium.path, { folder, env, signal: host.signal });
      launched.ended.addEventListener('abort', onEnd);
      return { ...launched, host };
    },
    (browser) => browser.stop(),
  );
}
