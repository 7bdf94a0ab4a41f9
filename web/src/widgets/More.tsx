/** Offers to show more of `what` there is, while there is room. */
export function More({ what, onClick }: { what: string; onClick?: () => void }) {
  return (
    <p class="more">
      {onClick ? (
        <button onClick={onClick}>Show more {what}</button>
      ) : (
        `There are more ${what} than a page can hold. The CSV has them all.`
      )}
    </p>
  );
}
