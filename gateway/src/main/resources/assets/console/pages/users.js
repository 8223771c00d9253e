import { REASON, action, badge, card, el, list, merchantName, notice, onOff, page, path, post, secret, send, session, staff, t, time } from "../kit.js";

const title = t("Users", "用户");

export const ROLES = {
  admin: t("Admin", "管理员"),
  operator: t("Operator", "运营"),
  finance: t("Finance", "财务"),
  merchant: t("Merchant", "商户"),
  read_only: t("Read-only", "只读"),
};

/** A user can be held to the merchant that is being looked at, or stay held to their own. */
function accessFields(user) {
  const merchants = { ...(user?.merchant && { [user.merchant]: merchantName(user.merchant) }), ...(session.merchant && { [session.merchant.id]: session.merchant.name }) };
  const merchant = { name: "merchant", label: t("Sees", "可见范围"), options: { ...merchants, all: t("All merchants", "全部商户") } };
  return [
    { name: "role", label: t("Role", "角色"), options: ROLES, value: user?.role ?? "read_only" },
    { ...merchant, value: user && (user.merchant ?? "all"), when: ({ role }) => role !== "admin" && role !== "operator" },
  ];
}

const access = ({ merchant, ...rest }) => ({ ...rest, merchant: Number(merchant) || undefined });

export const invitation = (user) => user.temporary_password ? [
  secret(t(`Temporary password for ${user.name}`, `${user.name} 的临时密码`), user.temporary_password),
  notice("warn", t("Pass it on now: it is not shown again. It is good for three days, and only for choosing a password and an authenticator.", "请立即转交，关闭后不再显示。临时密码三天内有效，仅用于设置新密码和验证器。")),
] : notice("plain", t("This user already exists. Reset their sign-in for a new temporary password.", "该用户已存在。如需新的临时密码，请重置登录方式。"));

const actions = (user) => user.name !== session.user.name && [
  action({
    label: t("Edit", "编辑"),
    title: user.name,
    submit: t("Save", "保存"),
    fields: [...accessFields(user), { name: "enabled", label: t("May sign in", "允许登录"), type: "flag", value: user.enabled }, REASON],
    send: (values) => send("PATCH", path`/v1/admin/users/${user.name}`, { ...access(values), all_merchants: values.merchant === "all", if_version: user.version }),
  }, "small"),
  action({
    title: t("Reset sign-in", "重置登录"),
    about: t(`${user.name} is signed out, and their password and authenticator are forgotten.`, `${user.name} 将被强制退出，原密码和验证器随即失效。`),
    danger: true,
    fields: [REASON],
    send: (values) => post(path`/v1/admin/users/${user.name}/reset`, values),
    done: invitation,
  }, "small"),
];

function signIn({ set_up_by, authenticator }) {
  if (set_up_by) return Date.parse(set_up_by) > Date.now() ? badge(t("Invited", "待激活"), "info") : badge(t("Invitation expired", "邀请已过期"), "bad");
  return authenticator ? t("Password and code", "密码 + 动态码") : badge(t("Password alone", "仅密码"), "warn");
}

async function view() {
  const add = action({
    title: t("Add a user", "添加用户"),
    fields: [{ name: "name", label: t("Name", "用户名"), hint: t("Small letters, digits and _ . @ -", "小写字母、数字及 _ . @ -") }, ...accessFields()],
    send: (values) => post("/v1/admin/users", access(values)),
    done: invitation,
  }, "primary");
  return page({ title, actions: add }, card(null, await list({
    path: "/v1/admin/users",
    columns: [
      [t("Name", "用户名"), (user) => el("b", user.name)],
      [t("Role", "角色"), (user) => ROLES[user.role]],
      [t("Sees", "可见范围"), (user) => (user.merchant ? merchantName(user.merchant) : t("All merchants", "全部商户"))],
      [t("Status", "状态"), (user) => onOff(user.enabled)],
      [t("Signs in with", "登录方式"), signIn],
      [t("Last signed in", "最近登录"), (user) => time(user.signed_in_at)],
      ["", actions, "figure"],
    ],
  })));
}

export default { id: "users", title, icon: "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM3 20a6 6 0 0 1 12 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5", shown: () => staff("admin"), everyMerchant: true, view };
