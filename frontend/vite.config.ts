import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

// Left alone, the bundler makes a file of each icon and each part of the kit that two pages share.
const SHARED_FILES = [
  { name: "app", tags: ["$initial" as const] },
  { name: "kit", test: /lucide-react|frontend.src.(api|lib|ui).(?!layers|ChartBody|[Mm]arkdown|Tabs)/ },
];

export default defineConfig({
  plugins: [
    react(),
    tailwindcss(),
    VitePWA({
      strategies: "injectManifest",
      srcDir: "src",
      filename: "sw.ts",
      injectRegister: "script-defer",
      // Nothing is precached: a visit downloads only the pages that it opens.
      injectManifest: { injectionPoint: undefined },
      manifest: {
        name: "Banyan 伴言",
        short_name: "Banyan",
        description: "A companion in Chinese and English",
        theme_color: "#faf8f3",
        background_color: "#faf8f3",
        display: "standalone",
        icons: [
          { src: "/icon-192.png", sizes: "192x192", type: "image/png" },
          { src: "/icon-512.png", sizes: "512x512", type: "image/png" },
          { src: "/icon-512.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
        ],
      },
    }),
  ],
  resolve: { alias: { "@": "/src" } },
  build: {
    outDir: "../functions/banyan_app/web",
    emptyOutDir: true,
    reportCompressedSize: false,
    rolldownOptions: { output: { codeSplitting: { groups: SHARED_FILES } } },
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", ws: true } } },
});
