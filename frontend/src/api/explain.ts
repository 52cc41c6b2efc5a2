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
  too_many_attempts: "尝试次数太多，请等一分钟再试。",
  not_audio: "这个文件不是音频，或者已经损坏。",
  too_long: "一段录音最长 5 分钟，请分几次发送。",
  not_a_picture: "这个文件不是图片，或者已经损坏。支持 JPEG、PNG、HEIC、WebP、AVIF、GIF 和 BMP。",
  banned: "这个表情在禁用名单里，请先把它移出名单。",
  safety_check_failed: "安全检查没能完成，这条消息没有发出。请再发一次。",
  bad_pairing_code: "这个配对链接已过期或已被使用，请重新生成。",
  pairing_not_allowed: "只能为自己或没有密码的家人配对设备。",
  too_many_contacts: "最多只能有 3 位紧急联系人。",
  wrong_confirmation: "密码或用户名不对。",
  outdated: "这个角色在此期间被改过了，请重新打开再试。",
  no_prompt: "这条回复没有用到模型，没有可以重放的提示词。",
  prompt_forgotten: "这一轮的提示词已不再保留。",
  thinking_off: "思考已关闭。",
  nothing_to_reflect_on: "还没有可供反思的对话。",
  scanned: "这份 PDF 是扫描件，里面没有文字。请先做文字识别（OCR）。",
  encrypted: "文件有密码，请去掉密码后重试。",
  broken: "文件已损坏或不完整，请重新保存后再试。",
  blocked_address: "这不是公网地址，管理员可以在“联网设置”里允许它。",
  no_sandbox: "这台服务器没有沙箱，不能运行程序。",
  upload_incomplete: "文件没有传完，请重新上传。",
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
  no_engine: "语音引擎不可用",
  empty: "没有内容",
  unsupported: "不支持这种格式",
  bad_table: "无法读取这张表",
  bad_value: "值和列的类型不符",
  unknown_column: "没有这一列",
  quota: "已达到上限",
  bad_url: "网址有问题",
  http_error: "对方服务器返回了错误",
  program_failed: "程序出错了",
  time_limit: "程序超时了",
  needs_confirmation: "这一步需要人来确认",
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
