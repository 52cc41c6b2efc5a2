import { defineStrings } from "@/lib";

export const useStrings = defineStrings({
  en: {
    welcomeBack: "Welcome back",
    signIn: "Sign in",
    username: "Username",
    password: "Password",
    settings: "Settings",
    appearance: "Appearance",
    thisDevice: "These apply to this device only.",
    theme: "Theme",
    themes: { system: "Like the system", light: "Light", dark: "Dark" },
    textSize: "Text size",
    textSizes: { normal: "Normal", large: "Large", largest: "Largest" },
  },
  zh: {
    welcomeBack: "欢迎回来",
    signIn: "登录",
    username: "用户名",
    password: "密码",
    settings: "设置",
    appearance: "外观",
    thisDevice: "只对这台设备生效。",
    theme: "主题",
    themes: { system: "跟随系统", light: "浅色", dark: "深色" },
    textSize: "字号",
    textSizes: { normal: "标准", large: "大", largest: "特大" },
  },
});
