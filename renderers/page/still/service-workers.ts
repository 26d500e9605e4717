type WithWorkers = Record<symbol, (() => Promise<boolean>) | undefined>;

/** Whether a service worker answers a request would depend on how soon it was installed. So each is waited for. */
export function watchServiceWorkers(): void {
  if (!('ServiceWorkerContainer' in window)) return;
  const installing: Promise<unknown>[] = [];
  const activated = async (registering: Promise<ServiceWorkerRegistration>): Promise<void> => {
    const { installing, waiting, active } = await registering;
    const worker = active ?? installing ?? waiting;
    while (worker && !/activated|redundant/.test(worker.state)) {
      await new Promise((resolve) => worker.addEventListener('statechange', resolve, { once: true }));
    }
  };
  ServiceWorkerContainer.prototype.register = new Proxy(ServiceWorkerContainer.prototype.register, {
    apply(...call) {
      const registering = Reflect.apply(...call);
      installing.push(activated(registering));
      return registering;
    },
  });
  // Taken now, since a page may bring a Promise of its own.
  const allSettled = Promise.allSettled.bind(Promise);
  const wait = async (): Promise<boolean> => (await allSettled(installing.splice(0))).length > 0;
  Object.defineProperty(window, Symbol.for('fidelity.serviceWorkers'), { value: wait });
}

/** Says whether there was a new one. */
export async function awaitServiceWorkers(): Promise<boolean> {
  return (await (window as unknown as WithWorkers)[Symbol.for('fidelity.serviceWorkers')]?.()) ?? false;
}
