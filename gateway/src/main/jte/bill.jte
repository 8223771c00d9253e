@import dev.payonce.gateway.web.checkout.Models
@param Models.Bill bill
<header>
  <h1 id="payee">${bill.payee()}</h1>
  <p id="subject" class="muted">${bill.detail()}</p>
  <p id="amount" data-long="${bill.amount().length() > 10}"><span>¥</span>${bill.amount()}</p>
</header>
