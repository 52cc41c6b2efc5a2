import { defineStrings } from "@/lib";

export const useStrings = defineStrings({
  en: {
    about:
      "Banyan can be the assistant behind Home Assistant’s speakers. Nothing personal is said in a shared room. An emergency that is told to a shared speaker alerts the household’s adults.",
    none: "No satellites",
    noneHint: "Those of a connected Home Assistant appear here by themselves.",
    noRoom: "No room set in Home Assistant",
    taken: "Someone’s own",
    announces: "Announce my reminders here",
    personal: "Treat whoever speaks here as me",
    personalQuestion: "Let anyone in this room hear your memories and reminders?",
    personalAction: "Allow",
    clear: "Clear what was said",
    clearQuestion: "Clear the shared rooms’ conversations? Running timers will ring on your phone instead.",
    wyomingHint: "Conversation, hearing and voice, on one port that only Home Assistant’s address may use.",
    port: "Port",
    acceptFrom: "Accept connections from",
    acceptFromHint: "Leave it empty unless Home Assistant is in a container or behind a proxy.",
    open: "Turn on",
    save: "Save",
    close: "Turn off",
    listening: (host: string, port: number) =>
      `In Home Assistant, add the Wyoming Protocol integration with the host ${host} and the port ${port}. Then choose Banyan under Settings → Voice assistants, and turn off “Prefer handling commands locally”.`,
    refused: (address: string) =>
      `A connection from ${address} was turned away. If that is Home Assistant, enter it below.`,
    impossible:
      "This needs Banyan at home, connected directly to Home Assistant. On AWS, or with a bridge, start the bridge with --wyoming-port 10700.",
    needsAdmin: "An administrator of this server can turn it on.",
  },
  zh: {
    about:
      "伴言可以做 Home Assistant 音箱背后的助手。在公用的房间里，它不会说出任何私事。对公用的音箱说出紧急情况，家里的大人会收到提醒。",
    none: "没有音箱",
    noneHint: "连接 Home Assistant 后，它的语音音箱会自动出现在这里。",
    noRoom: "Home Assistant 里没有设置房间",
    taken: "他人专用",
    announces: "在这里播报我的提醒",
    personal: "把在这里说话的人都当作我",
    personalQuestion: "允许这个房间里的任何人听到你的记忆和提醒吗？",
    personalAction: "允许",
    clear: "清除对话",
    clearQuestion: "清除公用房间里的对话吗？正在计时的计时器会改在你的手机上响。",
    wyomingHint: "对话、听写和朗读共用一个端口，只接受来自 Home Assistant 地址的连接。",
    port: "端口",
    acceptFrom: "接受连接的地址",
    acceptFromHint: "一般留空。Home Assistant 在容器里或代理后面时才需要填写。",
    open: "开启",
    save: "保存",
    close: "关闭",
    listening: (host, port) =>
      `在 Home Assistant 里添加 Wyoming Protocol 集成，主机填 ${host}，端口填 ${port}。然后在“设置 → 语音助手”里选择 Banyan，并关闭“优先在本地处理命令”。`,
    refused: (address) => `拒绝了来自 ${address} 的连接。如果那就是 Home Assistant，请填在下面。`,
    impossible:
      "这需要伴言在家里运行，并直接连接 Home Assistant。在 AWS 上或使用桥接程序时，请用 --wyoming-port 10700 启动桥接程序。",
    needsAdmin: "这台服务器的管理员可以开启它。",
  },
});
