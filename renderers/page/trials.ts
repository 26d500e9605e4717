import type { PageTrials, TryOut } from '../../harness/model/trials.js';
import { definedFamilies, drawPictures, fitText } from './in-page/rivals.js';
import { pauseSensors } from './in-page/sensors.js';
import { measureTrials } from './in-page/styles.js';
import type { Tab } from './tab.js';

type Answers = {
  [K in keyof PageTrials]: (...question: Parameters<PageTrials[K]>) => Promise<ReturnType<PageTrials[K]>>;
};

/** For the nodes that `readStyles` read last. */
export function trialsIn(tab: Tab): TryOut {
  const answers: Answers = {
    // The sensors would take a trial for the work of the page's scripts, and the next width would load it afresh.
    async layout(...question) {
      await tab.run('page', pauseSensors, true);
      const readings = await tab.run('isolated', measureTrials, ...question);
      await tab.run('page', pauseSensors, false);
      return readings;
    },
    families: () => tab.run('isolated', definedFamilies),
    text: (...question) => tab.run('isolated', fitText, ...question),
    pictures: (...question) => tab.run('isolated', drawPictures, ...question),
  };
  return (name, ...question) => answers[name](...question);
}
