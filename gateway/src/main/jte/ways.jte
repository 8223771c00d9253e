@import dev.payonce.gateway.infra.value.Names
@import dev.payonce.gateway.acquiring.checkout.*
@import java.util.List
@param Language in
@param Models.Checkout page
@param List<PaymentOption> ways
<form class="ways" method="post" action="${page.handle().path()}/pay">
  <input type="hidden" name="token" value="${page.handle().token()}">
  @for(PaymentOption way : ways)
    <button id="${way.id()}" class="button ${way.provider().name()}" name="way" value="${way.id()}">${way.label(in, page.visitor())}</button>
  @endfor
</form>
