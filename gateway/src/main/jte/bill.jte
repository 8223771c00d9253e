@import dev.payonce.gateway.acquiring.checkout.*
@param Language in
@param Models.Bill bill
<header>
  <h1 id="payee">${bill.payee()}</h1>
  <p id="subject" class="muted">${bill.detail()}</p>
  <p id="amount" data-long="${bill.amount().length() > 10}"><span>${bill.unit()}</span>${bill.amount()}</p>
  @if(bill.discount() instanceof Models.Discount off)
    <p id="discount" class="muted">${in.say(Phrase.DISCOUNT, off.price(), off.amount())}</p>
  @endif
  @if(bill.converted() instanceof Models.Converted fx)
    <p id="price">${in.say(Phrase.PRICE, fx.currency() + " " + fx.price())}</p>
    <p id="rate" class="muted">${in.say(Phrase.RATE, "1 " + fx.currency() + " = " + fx.rate() + " CNY")}</p>
  @endif
</header>
