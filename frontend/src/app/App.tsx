import { Compass } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Navigate, Outlet, Route, Routes, useLocation } from "react-router";
import { useAuth } from "@/api/auth";
import { connect } from "@/socket";
import { Boundary, Empty, ErrorState, LinkButton, Loaded, Loading } from "@/ui";
import { ConfirmHost } from "@/ui/confirm";
import { ToastHost } from "@/ui/toast";
import { useAccount } from "./account";

import { ConnectionNotice } from "./ConnectionNotice";
import { may } from "./feature";
import { pages } from "./registry";
import { Shell } from "./Shell";
import { Slot } from "./Slot";
import { useStrings } from "./strings";

function NotFound() {
  const t = useStrings();
  return <Empty icon={Compass} title={t.notFound} action={<LinkButton to="/">{t.backToChat}</LinkButton>} />;
}

// Reloading also fetches the new files when the server was upgraded under an open tab.
const crashed = (error: Error) => (
  <div className="mx-auto w-full max-w-xl p-6">
    <ErrorState error={error} onRetry={() => location.reload()} />
  </div>
);

function Connected() {
  useEffect(connect, []);
  return (
    <>
      <Outlet />
      <Slot name="overlay" props={{}} />
    </>
  );
}

export function App() {
  const { signedIn, profile, leaving } = useAccount();
  const me = useAuth((auth) => auth.me);
  const { pathname, search } = useLocation();

  // A form shown now would be emptied by the load that is under way.
  if (leaving) return <Loading />;

  const routes = (chosen: (page: (typeof pages)[number]) => unknown) =>
    pages.filter(chosen).map(({ path, access, Component }) => (
      <Route
        key={path}
        path={path}
        element={
          <Boundary key={path} failed={crashed}>
            {may(me, access) ? <Component /> : <NotFound />}
          </Boundary>
        }
      />
    ));

  let gate: ReactNode = <Connected />;
  if (!signedIn) gate = <Navigate to="/sign-in" state={{ from: pathname + search }} replace />;
  else if (!me) gate = <Loaded query={profile}>{() => <Loading />}</Loaded>;

  return (
    <>
      <ConnectionNotice />
      <Routes>
        {routes((page) => page.access === "public")}
        <Route element={gate}>
          {routes((page) => page.access !== "public" && page.bare)}
          <Route index element={<Navigate to="/chat" replace />} />
          <Route element={<Shell />}>
            {routes((page) => page.access !== "public" && !page.bare)}
            <Route path="*" element={<NotFound />} />
          </Route>
        </Route>
      </Routes>
      <ConfirmHost />
      <ToastHost />
    </>
  );
}
