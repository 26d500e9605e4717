// The commands that install missing programs on each kind of system.
import { hasChromium } from './machine.js';

const PLAYWRIGHT = [process.execPath, 'node_modules/playwright-core/cli.js'];
const WINGET = ['winget', 'install', '--exact', '--accept-source-agreements', '--accept-package-agreements', '--id'];

/** On Windows, npm is a batch file, which only a shell can start. */
export function spawnArguments([program, ...args], options, platform = process.platform) {
  if (platform === 'win32' && program === 'npm') return [[program, ...args].join(' '), { ...options, shell: true }];
  return [program, args, options];
}

/** Each step has a `command`, and `installs` to name what it brings. One that has `isNeeded` is left out if that says no when its turn comes. */
export function stepsFor(missing, { installer, isDebian, hasBackports, isRoot }) {
  const asRoot = (installs, ...command) => ({ installs, command: isRoot ? command : ['sudo', ...command] });
  // Only Debian packages the headless shell. Ubuntu's Chromium is a snap, which cannot read our temporary folders.
  const browser = isDebian ? undefined : missing.find(({ name }) => name === 'Chromium');
  const office = hasBackports ? missing.find(({ name }) => name === 'LibreOffice') : undefined;
  const packaged = missing.filter((program) => program !== browser && program !== office);
  const steps = [];
  if (packaged.length > 0 && installer === 'apt-get') {
    const install = `apt-get install -qy --no-install-recommends ${packaged.flatMap(({ apt }) => apt).join(' ')}`;
    // One command, so that consent is asked once. A broken third-party source must not stop the rest.
    const names = [...new Set(packaged.map(({ name, group = name }) => group))].join(', ');
    steps.push(asRoot(names, 'sh', '-c', `apt-get update -q; DEBIAN_FRONTEND=noninteractive ${install}`));
  } else if (installer === 'brew' && packaged.every(({ brew }) => brew)) {
    steps.push(...packaged.map(({ name, brew }) => ({ installs: name, command: ['brew', 'install', ...brew] })));
  } else if (installer === 'winget' && packaged.every(({ winget }) => winget)) {
    steps.push(...packaged.map(({ name, winget }) => ({ installs: name, command: [...WINGET, winget] })));
  } else if (packaged.length > 0) {
    const names = packaged.map(({ name }) => name).join(', ');
    throw new Error(
      `It knows apt-get, Homebrew and winget only. Install ${names} with your package manager, and run it again.`,
    );
  }
  if (browser) steps.push({ installs: browser.name, command: [...PLAYWRIGHT, 'install', 'chromium-headless-shell'] });
  if (browser && installer === 'apt-get') {
    const libraries = asRoot("Chromium's libraries", ...PLAYWRIGHT, 'install-deps', 'chromium-headless-shell');
    steps.push({ ...libraries, isNeeded: async () => !(await hasChromium()) });
  }
  // Last, since it checks the rest too.
  if (office)
    steps.push({
      installs: office.name,
      command: [process.execPath, 'dist/harness/cli/main.js', 'doctor', '--install'],
    });
  return steps;
}
