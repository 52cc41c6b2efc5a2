import { useEffect } from "react";
import { useLocation, useNavigate } from "react-router";
import { useGet } from "@/api";
import { usePreferences } from "@/lib";
import { useSocketEvent } from "@/socket";
import { hasBegunConversation } from "./Composer";

/**
 * A question or a reminder is said in the latest conversation, and only there is "yes" understood as its answer.
 * So in large type, as on a parent's tablet, the empty page gives way to it when the app opens or Banyan speaks.
 */
export function useOngoingConversation(isEmptyPage: boolean) {
  const navigate = useNavigate();
  const givesWay = usePreferences(({ textSize }) => textSize !== "normal") && isEmptyPage;
  const looks = useLocation().state?.justOpened === true && givesWay;
  const recent = useGet("/sessions", undefined, { enabled: looks }).data?.items;
  const latest = looks ? recent?.find(({ mode }) => mode !== "story")?.id : undefined;

  useEffect(() => {
    if (latest && !hasBegunConversation()) navigate(`/chat/${latest}`, { replace: true });
  }, [latest, navigate]);
  useSocketEvent("notification", ({ session_id }) => {
    if (givesWay && session_id && !hasBegunConversation()) navigate(`/chat/${session_id}`);
  });
}
