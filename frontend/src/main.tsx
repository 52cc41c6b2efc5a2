import "./styles.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { queryClient } from "@/api";
import { App } from "@/app/App";
import { followPreferences } from "@/lib/preferences";

followPreferences(document);
for (const touch of ["pointerdown", "keydown"])
  addEventListener(touch, () => import("@/ui/layers").catch(() => {}), { once: true });

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <BrowserRouter>
        <App />
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
