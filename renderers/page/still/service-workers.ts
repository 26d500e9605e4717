/** A service worker would answer requests unseen, or not, depending on how soon it was installed. */
export function withholdServiceWorkers(): void {
  if ('ServiceWorkerContainer' in window) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
}
