package dev.payonce.gateway.acquiring.checkout;

/** Everything that the payer's pages say, in Chinese and in English. */
public enum Phrase {
    SCAN_WITH_CAMERA("用存有储值卡的手机扫码", "Scan with the phone that has your card"),
    CARD_IS_HERE("储值卡在本机", "My card is on this device"),

    PAY_WITH("使用%s付款", "Pay with %s"),
    SCAN_WITH("%s扫码付款", "Scan with %s"),
    ON_WEBSITE("登录%s网页付款", "Pay on %s’s website"),
    LAST_TRY_UNPAID(
            "上一次没有扣款。请在本页重新付款，不要再用之前的二维码或页面。",
            "Your last try took no money. Pay from here, and leave its code or page alone."),
    COULD_NOT_START("暂时无法发起付款，请换一种方式或联系商家。", "The payment could not be started. Try another way, or ask the shop."),
    OTHER_WALLET(
            "商家不支持当前应用。请在浏览器中打开本页，或换一个钱包扫码。",
            "This shop does not take this wallet. Open this page in your browser, or scan with another wallet."),
    NO_WAYS("商家暂时无法收款，请联系商家。", "This shop cannot take payments just now. Please ask the shop."),

    SCAN_HINT("付款后本页会自动更新。", "This page updates once you have paid."),
    SCAN_ON_PHONE(
            "可截图后在%s中从相册识别，或用另一部手机扫码。", "Take a screenshot and open it in %s’s scanner, or scan with another phone."),
    QR_CODE("付款二维码", "QR code to pay"),
    ANOTHER_WAY("换一种方式", "Or pay another way"),

    OPENING("正在打开%s", "Opening %s"),
    CONTINUE_TO("前往%s", "Continue to %s"),
    CONFIRMING("正在确认，请勿重复支付", "Confirming, do not pay again"),
    CONFIRMING_HINT(
            "即使钱包提示出错，也可能已经扣款。我们正在向%s核实，本页会自动更新。",
            "Even if you saw an error, you may have paid. We are checking with %s, and this page updates by itself."),
    DID_NOT_PAY("我没有付款，取消这一次", "I did not pay: cancel this try"),

    HELD("订单正在审核", "This order is being checked"),
    HELD_HINT("尚未扣款。审核完成后本页会自动更新。", "Nothing has been charged. This page updates by itself once the check is done."),
    PRICE("标价 %s", "Price %s"),
    DISCOUNT("原价 %s，已优惠 %s", "Was %s, less %s"),
    RATE("汇率 %s（含加点）", "Rate %s, margin included"),
    PAID("支付成功", "Paid"),
    PAID_AT("北京时间 %s", "%s Beijing time"),
    EXPIRED("订单已过期", "This order has expired"),
    CLOSED("订单已关闭", "This order is closed"),
    NOT_CHARGED("本订单未收款。如仍需付款，请重新下单。", "It was not paid. To pay, start a new order."),
    EXTRA_RETURNED(
            "有一笔款项在取消后才到账，将自动原路退回。", "Money came in for a cancelled try. It goes back to the payer automatically."),
    BACK_TO_SHOP("返回商家", "Back to the shop"),

    AMOUNT("付款金额", "Amount"),
    NOTE("备注（选填）", "Note (optional)"),
    NEXT("下一步", "Continue"),
    BAD_AMOUNT("请输入 0.01 至 %s 之间的金额，最多两位小数。", "Enter an amount from 0.01 to %s, with at most two decimals."),
    BAD_NOTE("备注最多 %s 个字，且只能有一行。", "A note is one line of at most %s characters."),
    TOO_MANY("付款的人较多，请稍后再试。", "Many people are paying here. Try again in a moment."),
    PROMOTIONS_PAUSED("当前交易繁忙，优惠活动暂时停用，付款不受影响。", "It is busy, so promotions are paused. You can pay as usual."),
    LARGE_PAUSED(
            "抱歉，高峰期间暂停大额付款，没有扣款。请稍后再试，或联系商家。",
            "Sorry, large payments are paused during this rush, and you were not charged. Try again shortly, or ask the shop."),
    WAYS_PAUSED(
            "高峰期间部分付款方式暂停。请换一种方式，或稍后再试。",
            "Some ways to pay are paused during this rush. Use another, or try again shortly."),
    SHORT_WAIT("付款的人较多，可能需要排队几秒。请只点一次。", "Many people are paying, so you may wait a few seconds. Press only once."),
    IN_QUEUE("正在排队：第 %s 位，预计 %s 秒。本页会自动更新。", "You are number %s in line, about %s s. This page updates by itself."),
    PAUSED(
            "抱歉，暂时停止新的付款，没有扣款。请稍后再试，或联系商家。",
            "Sorry, new payments are paused, and you were not charged. Try again shortly, or ask the shop."),
    ALREADY_PAID("这笔已经付过了", "This has already been paid"),
    NOT_YET_PAID("这笔还没有付款", "This has not been paid yet"),
    GO_ON("继续付款", "Continue to pay"),
    PAY_ANOTHER("另付一笔", "Make another payment"),
    OTHER_AMOUNT("重新输入金额", "Enter another amount"),

    NOT_FOUND("链接无效", "This link does not work"),
    NOT_FOUND_HINT("请向商家索取新的链接或二维码。", "Ask the shop for a new link or code."),
    DISABLED("此收款码已停用", "This code is not in use"),
    DISABLED_HINT("请联系店员付款。", "Please ask the staff how to pay."),
    UNAVAILABLE("暂时无法显示，请勿重复支付", "We cannot show this just now. Do not pay again"),
    UNAVAILABLE_HINT("请稍后刷新本页。", "Reload this page in a moment.");

    final String chinese;
    final String english;

    Phrase(String chinese, String english) {
        this.chinese = chinese;
        this.english = english;
    }
}
