import { ExpirationPlugin } from "workbox-expiration";
import { NavigationRoute, registerRoute } from "workbox-routing";
import { CacheFirst, NetworkFirst } from "workbox-strategies";

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// Every route is the same document, so one cached copy opens any of them offline.
const shell = new NetworkFirst({ cacheName: "shell", plugins: [{ cacheKeyWillBeUsed: async () => "/" }] });
registerRoute(new NavigationRoute(shell, { denylist: [/^\/api\//, /\.\w+$/] }));
registerRoute(
  ({ sameOrigin, url }) => sameOrigin && url.pathname.startsWith("/assets/"),
  new CacheFirst({ cacheName: "assets", plugins: [new ExpirationPlugin({ maxEntries: 400 })] }),
);

const extensions = import.meta.glob<(worker: ServiceWorkerGlobalScope) => void>("./features/*/service-worker.ts", {
  eager: true,
  import: "default",
});
for (const extend of Object.values(extensions)) extend(self);
