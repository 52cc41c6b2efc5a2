import { usePreferences } from "@/lib/preferences";

/** Codes that say everything by themselves. */
const WHOLE: Record<string, string> = {
  bad_credentials: "用户名或密码不对。",
  unauthorized: "登录已失效，请重新登录。",
  rate_limited: "操作太频繁了，请稍后再试。",
  spending_cap: "今天的用量已达上限。",
  invitation_needed: "需要邀请才能注册。",
  bad_code: "链接里的代码无效、已被使用或已过期，请换一个完整的新链接。",
  already_set_up: "已经设置过了，请直接登录。",
  last_admin: "至少要保留一位管理员。",
  last_owner: "家庭里至少要保留一位户主。",
  username_taken: "这个用户名已经有人用了。",
  key_needed: "地址变了，请重新输入密钥。",
  database_down: "暂时连不上数据库，请稍后再试。",
  no_model: "还没有可用的模型，请管理员在“模型”页面选择一个。",
  no_card: "这张图片里没有角色卡。聊天软件和修图工具转存时会把卡片去掉，请下载原始的 PNG。",
  is_lorebook: "这是世界书，不是角色卡。请在角色的“世界书”页导入。",
};

/** Codes whose English message has details worth keeping. */
const HEADINGS: Record<string, string> = {
  invalid: "填写的内容有问题",
  forbidden: "没有权限",
  not_found: "没有找到",
  conflict: "与现有内容冲突",
  too_large: "内容太大",
  bad_card: "无法读取这个文件",
  bad_picture: "无法读取这张图片",
  bad_key: "服务商不接受这个密钥",
  no_credit: "服务商账户余额不足",
  rejected: "服务商拒绝了请求",
  busy: "服务商正忙",
  provider_error: "服务商出错了",
  unreachable: "连不上这个地址",
  timeout: "等待超时",
  bad_answer: "模型的回答无法使用",
};

/** The server's error in the person's language. The server writes English, with a stable code. */
export function explain(code: string | null | undefined, message: string): string {
  if (!code || usePreferences.getState().language === "en" || /\p{Script=Han}[。？]$/u.test(message)) return message;
  return WHOLE[code] ?? (HEADINGS[code] ? `${HEADINGS[code]}：${message}` : message);
}
